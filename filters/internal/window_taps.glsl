/// One axis of `window`, tap by tap.
/// Internal. Alpha: any. Channelwise.

#include "window.glsl"

uniform sampler2D source;  /// The picture.

uniform bool vertical = false;     /// Down, not across. Structural.
uniform ivec2 size = ivec2(1);     /// Taps across and down. Limits: 1 to 6001.
uniform vec2 spacing = vec2(1.0);  /// Pixels between them.

vec4 tap(ivec2 pixel, int offset) {
    return texelFetch(source, pixel + offset * (vertical ? ivec2(0, 1) : ivec2(1, 0)), 0);
}

vec4 tap_between(ivec2 pixel, float offset) {
    float within_reach = clamp(offset, -1e6, 1e6);
    float whole = floor(within_reach);
    vec4 c = tap(pixel, int(whole));
    if (within_reach > whole) c = mix(c, tap(pixel, int(whole) + 1), within_reach - whole);
    return c;
}

vec4 apply() {
    int taps = vertical ? size.y : size.x;
    float stride = vertical ? spacing.y : spacing.x;
    int first = -(taps / 2);
    vec4 total;
    if (stride == 1.0) {
        total = tap(pxw_pixel, first);
        for (int i = first + 1; i < first + taps; ++i) {
            total = joined(total, tap(pxw_pixel, i));
        }
    } else {
        total = tap_between(pxw_pixel, stride * float(first));
        for (int i = first + 1; i < first + taps; ++i) {
            total = joined(total, tap_between(pxw_pixel, stride * float(i)));
        }
    }
    return finished(total, taps);
}
