/// Mixes the top's colour into the base's by the top's alpha and a factor. The base keeps its
/// alpha.
/// GPUImage: GPUImageAlphaBlendFilter.

uniform float mix_ = 0.5;  /// 0 gives the base. Range: 0 to 1.

vec4 apply(vec4 base, vec4 top) {
    return vec4(mix(base.rgb, top.rgb, top.a * mix_), base.a);
}
