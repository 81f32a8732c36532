// Distances in widths of the picture, which keep circles round.

// More than the rounding error of a position, so that a tie falls one way everywhere.
const float position_tie = 1e-6;

// `offset` is in fractions of the width and of the height.
vec2 in_widths(vec2 offset) {
    return offset * vec2(1.0, float(pxw_input_size.y) / float(pxw_input_size.x));
}

// The offset from a centre that is itself in widths, with the picture's middle at (0.5, 0.5).
vec2 widths_from(vec2 center, vec2 uv) {
    return in_widths(uv - 0.5) + (0.5 - center);
}
