/// Replaces the base's alpha with the mask's brightness: opaque where the mask is white, and clear
/// where it is black or clear.
/// GPUImage: GPUImageMaskFilter.

vec4 apply(vec4 base, vec4 mask) {
    float cover = clamp(mask.a * (mask.r + mask.g + mask.b) / 3.0, 0.0, 1.0);
    return vec4(base.rgb, cover) * (pxw_gpuimage ? cover : 1.0);
}
