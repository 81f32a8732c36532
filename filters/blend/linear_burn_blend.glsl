/// Adds the two layers and subtracts white, which darkens. The base keeps its alpha, and the top's
/// is ignored.
/// GPUImage: GPUImageLinearBurnBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return vec4(base.rgb + top.rgb - 1.0, base.a);
}
