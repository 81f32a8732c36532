/// The first pass of `spline_enlarge`.
/// Internal. Alpha: premultiplied. Channelwise.

#include "spline_enlarge.glsl"

uniform sampler2D cells;  /// The reduced picture. Taps: 16.

uniform int width = 1;  /// Of the result.

ivec2 output_size() {
    return ivec2(width, pxw_input_size.y);
}

vec4 apply() {
    return enlarged(cells, pxw_pixel, ivec2(1, 0));
}
