/// One pass of `gaussian_blur_position`.
/// Internal. Alpha: premultiplied. Channelwise.

#include "aspect.glsl"
#include "nine_taps.glsl"
#include "spaced_taps.glsl"

uniform vec2 center = vec2(0.5);  /// The circle's centre.
uniform float radius = 1.0;       /// Its radius, as a fraction of the width.

vec4 blurred(ivec2 pixel, vec4 middle, bool is_whole) {
    vec4 sum = nine_tap_weights[0] * middle;
    for (int i = 1; i <= 4; ++i) {
        vec4 pair = spaced_tap(pixel, i, is_whole) + spaced_tap(pixel, -i, is_whole);
        sum += nine_tap_weights[i] * pair;
    }
    return sum;
}

vec4 apply() {
    vec4 c = texelFetch(source, pxw_pixel, 0);
    if (length(widths_from(center, pxw_uv)) >= radius - position_tie) return c;
    if (has_whole_spacing()) return blurred(pxw_pixel, c, true);
    return blurred(pxw_pixel, c, false);
}
