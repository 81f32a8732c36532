// The red of the 3x3 pixels round one, as [x][y] from the top left, where there is no texel step.
mat3 nearest_reds(sampler2D image, ivec2 pixel) {
    mat3 values;
    for (int i = 0; i < 9; ++i) {
        values[i % 3][i / 3] = texelFetch(image, pixel + ivec2(i % 3, i / 3) - 1, 0).r;
    }
    return values;
}
