// The guided filter's least-squares fit, of pixels whose colour is the guide and whose alpha is the
// signal. It keeps the triangular factor R of a QR decomposition, in place of covariances. Those
// carry a rounding error of up to 1e-7, which beside the usual eps of 1e-6 makes holes in a matte.

uniform int size = 10;  /// The box's side.

// Rotates `row`, which is 0 before column `first`, into the three rows of R.
void absorb(inout vec4 triangle[3], vec4 row, int first) {
    for (int i = 0; i < 3; ++i) {
        if (i < first) continue;
        vec2 legs = vec2(triangle[i][i], row[i]);
        vec2 turn = legs * inversesqrt(dot(legs, legs));
        vec4 turned = turn.x * triangle[i] + turn.y * row;
        row = turn.x * row - turn.y * triangle[i];
        row[i] = 0.0;
        triangle[i] = turned;
    }
}

// The box's pixel number `i` on `axis`, which is (1, 0) or (0, 1).
vec4 box_tap(sampler2D image, ivec2 pixel, ivec2 axis, int i) {
    return texelFetch(image, pixel + (i - size / 2) * axis, 0);
}

// Exact for a channel that is the same all along.
vec4 box_mean(sampler2D image, ivec2 pixel, ivec2 axis) {
    vec4 center = texelFetch(image, pixel, 0);
    vec4 gaps = vec4(0.0);
    for (int i = 0; i < size; ++i) {
        gaps += box_tap(image, pixel, axis, i) - center;
    }
    return center + gaps / float(size);
}
