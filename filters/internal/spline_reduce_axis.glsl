/// One pass of `spline_reduce`.
/// Internal. Alpha: premultiplied. Channelwise.

#include "axis.glsl"
#include "quadratic_spline.glsl"

uniform sampler2D source;  /// The picture. Taps: 3.

uniform int factor = 2;  /// Pixels in a cell. Limits: 1 to 16.

vec3 weights[16];

void setup() {
    for (int i = 0; i < factor; ++i) {
        weights[i] = spline_weights((float(i) + 0.5) / float(factor)) / float(factor);
    }
}

ivec2 output_size() {
    int cells = (along_axis(pxw_input_size) + factor - 1) / factor;
    return with_along_axis(pxw_input_size, cells + 2 * spline_margin);
}

vec4 apply() {
    ivec2 start = with_along_axis(pxw_pixel, (along_axis(pxw_pixel) - spline_margin) * factor);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < factor; ++i) {
        sum += weights[i].x * axis_tap(source, start, i + factor);
        sum += weights[i].y * axis_tap(source, start, i);
        sum += weights[i].z * axis_tap(source, start, i - factor);
    }
    return sum;
}
