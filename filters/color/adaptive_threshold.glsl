/// Makes a pixel black if it is over 0.05 darker than its surroundings, and otherwise white. This
/// picks out ink under uneven light.
/// GPUImage: GPUImageAdaptiveThresholdFilter.
/// Input: source. The picture.
/// Graph: [0]box_blur=$blur_radius_in_pixels[mean];
/// Graph: [0][mean]self

#include "gpuimage.glsl"
#include "luma.glsl"

uniform float blur_radius_in_pixels = 4.0;  /// The reach of the surroundings, rounded to an even
                                            /// number. Range: 0 to 24. Limits: 0 to 3000.

vec4 apply(vec4 c, vec4 mean) {
    float darker_by = as_gpuimage_stores(luma(mean.rgb)) - as_gpuimage_stores(luma(c.rgb));
    return vec4(vec3(step(darker_by, 0.05)), pxw_gpuimage ? 1.0 : c.a);
}
