// The taps of one pass, `spacing` apart. A pass asks `has_whole_spacing` once, and hands the answer
// to each tap as a constant, so that no branch stands between its reads.

#include "axis.glsl"

uniform sampler2D source;  /// The picture. Taps: 9.

uniform float spacing = 1.0;  /// Pixels between taps.

bool has_whole_spacing() {
    return spacing == floor(spacing) && abs(spacing) < 1e6;
}

vec4 spaced_tap(ivec2 pixel, int index, bool is_whole) {
    if (is_whole) return axis_tap(source, pixel, index * int(spacing));
    return axis_tap_between(source, pixel, float(index) * spacing);
}
