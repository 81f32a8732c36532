/// One axis of `window`: tap by tap, or else from what `window_blocks` made.
/// Internal. Alpha: any. Channelwise.

#include "window.glsl"

uniform sampler2D heads;  /// The first output of `window_blocks`.
uniform sampler2D tails;  /// The second.

vec4 from_blocks(ivec2 pixel) {
    vec4 head = texelFetch(heads, pixel, 0);
    vec4 tail = texelFetch(tails, pixel, 0);
    if (statistic != mean) return joined(head, tail);
    // The place in the block, without an integer division. The half keeps clear of ties.
    float place = float(along_axis(pixel));
    float count = float(taps);
    float in_tail = place - count * floor((place + 0.5) * (1.0 / count));
    return finished(head * (count - in_tail) + tail * in_tail, taps);
}

vec4 from_taps(ivec2 pixel) {
    float infinity = uintBitsToFloat(0x7F800000u);
    vec2 ends = pxw_input_bounded ? vec2(0.0, 1.0) : vec2(-infinity, infinity);
    vec4 total = vec4(statistic == mean ? 0.0 : statistic == minimum ? ends.y : ends.x);
    for (int i = first; i < first + taps; ++i) {
        total = joined(total, axis_tap(source, pixel, i));
    }
    return finished(total, taps);
}

// As in GPUImage, a mean makes two neighbouring taps one linear tap between them.
vec4 from_spaced_taps(ivec2 pixel) {
    float weight = statistic == mean ? 2.0 : 1.0;
    vec4 total = axis_tap(source, pixel, 0);
    for (int i = 1; i <= -first; i += int(weight)) {
        float offset = stride() * (float(i) + 0.5 * (weight - 1.0));
        total = joined(total, weight * joined(axis_tap_between(source, pixel, offset),
                                              axis_tap_between(source, pixel, -offset)));
    }
    return finished(total, taps);
}

vec4 with_surplus(vec4 inner, ivec2 pixel) {
    vec4 total = inner * float(taps);
    for (int end = 0; end < 2; ++end) {
        ivec2 edge = with_along_axis(pixel, end * along_axis(pxw_input_size));
        if (surplus[end] > 0) total += float(surplus[end]) * texelFetch(source, edge, 0);
    }
    return finished(total, along_axis(size));
}

vec4 apply() {
    if (stride() != 1.0) return from_spaced_taps(pxw_pixel);
    vec4 inner = by_blocks ? from_blocks(pxw_pixel) : from_taps(pxw_pixel);
    return statistic == mean && surplus.x > 0 ? with_surplus(inner, pxw_pixel) : inner;
}
