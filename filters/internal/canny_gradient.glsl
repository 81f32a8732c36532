/// What directional_sobel_edge_detection finds, in one channel for `canny_ridge`.
/// Internal. Alpha: any.

uniform sampler2D source;  /// Luminance.

#include "gradient.glsl"
#include "tagged_gradient.glsl"

int output_format() {
    return PXW_GRAY | PXW_F32;
}

vec4 apply() {
    vec2 slope = sobel(red_around(source, pxw_pixel));
    bvec2 leans = compass_axes(slope);
    uint diagonal = slope.x * slope.y > 0.0 ? falling_axis : rising_axis;
    uint axis = leans.x ? (leans.y ? diagonal : across_axis) : (leans.y ? down_axis : no_axis);
    uint size = floatBitsToUint(min(length(slope), 1.0));
    return vec4(vec3(uintBitsToFloat((size & ~axis_bits) | axis)), 1.0);
}
