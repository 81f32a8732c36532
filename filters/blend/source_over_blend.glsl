/// Mixes the top's colour into the base's by the top's alpha. For a base that is not opaque, use
/// normal_blend, which also weighs the base by its alpha.
/// GPUImage: GPUImageSourceOverBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return mix(base, vec4(top.rgb, pxw_gpuimage ? top.a : 1.0), top.a);
}
