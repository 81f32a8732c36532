/// Subtracts the top from the base, which keeps its alpha.
/// Alpha: premultiplied. GPUImage: GPUImageSubtractBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return vec4(base.rgb - top.rgb, base.a);
}
