/// Takes the lighter layer in each channel, and the greater alpha.
/// Alpha: premultiplied. GPUImage: GPUImageLightenBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return max(base, top);
}
