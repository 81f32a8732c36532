// Positions given as fractions of a picture.

// A length in pixels, made whole if only rounding keeps it from that: 0.7 of 10 pixels is 7.
// `size` is the side that it was computed from.
vec2 snap_to_whole(vec2 pixels, vec2 size) {
    vec2 whole = floor(pixels + 0.5);
    return mix(pixels, whole, lessThanEqual(abs(pixels - whole), 2e-7 * size));
}

vec2 to_pixels(vec2 fraction, ivec2 size) {
    return snap_to_whole(fraction * vec2(size), vec2(size));
}
