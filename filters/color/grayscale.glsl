/// Replaces each colour with the grey of its luminance.
/// GPUImage: GPUImageGrayscaleFilter.

#include "luma.glsl"

vec4 apply(vec4 c) {
    return vec4(vec3(luma(c.rgb)), c.a);
}
