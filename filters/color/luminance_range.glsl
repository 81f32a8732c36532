/// Pulls luminance towards mid-grey, and keeps the differences between channels.
/// GPUImage: GPUImageLuminanceRangeFilter.

#include "luma.glsl"

uniform float range_reduction_factor = 0.6;  /// 0 changes nothing and 1 flattens. Range: 0 to 1.

vec4 apply(vec4 c) {
    return vec4(c.rgb + (0.5 - luma(c.rgb)) * range_reduction_factor, c.a);
}
