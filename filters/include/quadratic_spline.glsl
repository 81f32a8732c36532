// The quadratic B-spline by which `blur` reduces and enlarges. Its variance is a quarter of a cell
// squared wherever it is sampled, so a blur can allow for it exactly.

const float spline_variance = 0.25;

// Cells added on each side when reducing. The outermost sees only the clamped edge, so clamping the
// reduced picture is the same as clamping the whole one.
const int spline_margin = 2;

// The weights of the cell before, the cell itself and the one after, at `t` from 0 to 1 across it.
vec3 spline_weights(float t) {
    float before = 0.5 * (1.0 - t) * (1.0 - t);
    float after = 0.5 * t * t;
    return vec3(before, 1.0 - before - after, after);
}
