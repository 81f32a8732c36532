/// Gives the absolute difference of the two layers. The base keeps its alpha.
/// Alpha: premultiplied. GPUImage: GPUImageDifferenceBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return vec4(abs(top.rgb - base.rgb), base.a);
}
