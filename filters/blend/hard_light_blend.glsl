/// Multiplies where the top is dark and screens where it is light.
/// Alpha: premultiplied. GPUImage: GPUImageHardLightBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return opaque_in_gpuimage(composite(base, top, multiply_or_screen(base, top, top)));
}
