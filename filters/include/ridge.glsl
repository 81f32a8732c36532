// Whether the middle of 3x3 confidences is an edge, with enough support round it.
bool is_supported(mat3 m) {
    // Sums of 8-bit levels are never within the allowance, and sums of halves must not miss.
    return dot(m[0] + m[1] + m[2], vec3(1.0)) >= 1.49999 && m[1][1] >= 0.01;
}
