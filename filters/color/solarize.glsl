/// Inverts the pixels whose luminance is above a threshold.
/// GPUImage: GPUImageSolarizeFilter.

#include "luma.glsl"

uniform float threshold = 0.5;  /// The highest luminance that is kept. Range: 0 to 1.

vec4 apply(vec4 c) {
    bool is_light = luma(c.rgb) > threshold + luma_tie;
    return vec4(is_light != pxw_gpuimage ? 1.0 - c.rgb : c.rgb, c.a);
}
