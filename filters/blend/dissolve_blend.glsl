/// Cross-fades from the base to the top, alpha included.
/// Alpha: premultiplied. GPUImage: GPUImageDissolveBlendFilter.

uniform float mix_ = 0.5;  /// 0 gives the base and 1 the top. Range: 0 to 1.

vec4 apply(vec4 base, vec4 top) {
    return mix(base, top, mix_);
}
