// Canny's steps from gradients to lines.

// How firmly a gradient counts as an edge. Unlike smoothstep, this is defined for equal thresholds
// (a step) and for reversed ones.
float edge_confidence(float size, float lower, float upper) {
    float slope = upper == lower ? 1e30 : 1.0 / (upper - lower);
    float t = clamp((size - upper) * slope + 1.0, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// Whether the middle of 3x3 confidences is an edge, with enough support round it.
bool is_supported(mat3 m) {
    // Sums of 8-bit levels are never within the allowance, and sums of halves must not miss.
    return dot(m[0] + m[1] + m[2], vec3(1.0)) >= 1.49999 && m[1][1] >= 0.01;
}
