/// Darkens the base by dividing its inverse by the top; white changes nothing. Alpha is burnt like
/// a colour channel, so a clear top pixel still acts.
/// GPUImage: GPUImageColorBurnBlendFilter.

#include "burn.glsl"
#include "gpuimage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return zero_in_gpuimage(burn(base, top), equal(top, vec4(0.0)));
}
