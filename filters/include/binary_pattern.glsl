// A bit for each of 3x3 values that is at least the middle one, from the top right anticlockwise,
// as a level from 0 to 1.
float binary_pattern(mat3 m) {
    const mat3 bits = mat3(4, 8, 16, 2, 0, 32, 1, 128, 64);
    float code = 0.0;
    for (int x = 0; x < 3; ++x) {
        code += dot(bits[x], step(m[1][1], m[x]));
    }
    return code * (1.0 / 255.0);
}
