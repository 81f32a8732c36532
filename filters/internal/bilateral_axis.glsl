/// One pass of `bilateral`.
/// Internal. Alpha: premultiplied.

#include "nine_taps.glsl"
#include "spaced_taps.glsl"

uniform float strictness = 8.0;  /// A tap whose colour is 1 over this away is ignored.

vec4 smoothed(ivec2 pixel, bool is_whole) {
    vec4 center = texelFetch(source, pixel, 0);
    vec4 shift = vec4(0.0);
    float total = nine_tap_weights[0];
    for (int i = 1; i <= 4; ++i) {
        vec4 after = spaced_tap(pixel, i, is_whole) - center;
        vec4 before = spaced_tap(pixel, -i, is_whole) - center;
        vec2 likeness = max(1.0 - strictness * vec2(length(after), length(before)), 0.0);
        vec2 weights = nine_tap_weights[i] * likeness;
        shift += weights.x * after + weights.y * before;
        total += weights.x + weights.y;
    }
    return center + shift / total;
}

vec4 apply() {
    if (has_whole_spacing()) return smoothed(pxw_pixel, true);
    return smoothed(pxw_pixel, false);
}
