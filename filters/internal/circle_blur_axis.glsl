/// One pass of `gaussian_blur_position`.
/// Internal. Alpha: premultiplied. Channelwise.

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
    vec2 size = vec2(pxw_size);
    vec2 center_pixel = (center - 0.5) * size.x + 0.5 * (size - 1.0);
    vec2 away = vec2(pxw_pixel) - center_pixel;
    // A little short, so that a pixel exactly on the circle is outside it on every back end.
    float reach = max(radius, 0.0) * size.x * (1.0 - 1e-6);
    vec4 c = texelFetch(source, pxw_pixel, 0);
    if (dot(away, away) >= reach * reach) return c;
    if (has_whole_spacing()) return blurred(pxw_pixel, c, true);
    return blurred(pxw_pixel, c, false);
}
