/// Inverts the base where the top is light, with less contrast than difference_blend. The base
/// keeps its alpha.
/// Alpha: premultiplied. GPUImage: GPUImageExclusionBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return vec4(base.rgb + top.rgb * (1.0 - 2.0 * base.rgb), base.a);
}
