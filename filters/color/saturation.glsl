/// Scales each colour's distance from the grey of its luminance.
/// GPUImage: GPUImageSaturationFilter.

#include "luma.glsl"

uniform float saturation = 1.0;  /// 0 gives grey and 1 changes nothing. Range: 0 to 2.

vec4 apply(vec4 c) {
    return vec4(c.rgb * saturation + dot(c.rgb, luma_weights * (1.0 - saturation)), c.a);
}
