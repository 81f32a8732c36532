// Whether the middle of 3x3 values, indexed [x][y], is their peak. Of equal neighbours only one
// wins: it must exceed those to its left and the one above, and need only match the rest.
bool is_peak(mat3 m) {
    float to_exceed = max(max(m[0][0], m[0][1]), max(m[0][2], m[1][0]));
    float to_match = max(max(m[2][0], m[2][1]), max(m[2][2], m[1][2]));
    return m[1][1] > to_exceed && m[1][1] >= to_match;
}
