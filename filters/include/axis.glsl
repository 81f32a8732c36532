// Reads along a row or a column, for filters that make one pass down and one across.

uniform bool vertical = false;  /// Down, not across. Structural.

int along_axis(ivec2 pair) {
    return vertical ? pair.y : pair.x;
}

ivec2 with_along_axis(ivec2 pair, int value) {
    return vertical ? ivec2(pair.x, value) : ivec2(value, pair.y);
}

vec4 axis_tap(sampler2D image, ivec2 pixel, int offset) {
    return texelFetch(image, pixel + with_along_axis(ivec2(0), offset), 0);
}

// Linear, with two reads where `texture` would make four.
vec4 axis_tap_between(sampler2D image, ivec2 pixel, float offset) {
    float within_reach = clamp(offset, -1e6, 1e6);
    float whole = floor(within_reach);
    return mix(axis_tap(image, pixel, int(whole)), axis_tap(image, pixel, int(whole) + 1),
               within_reach - whole);
}
