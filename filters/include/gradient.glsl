// Gradients, across and down, of 3x3 values. Include it after the filter's own parameters.

#include "gpuimage.glsl"
#include "luma.glsl"
#include "neighbors.glsl"

mat3 luma_around(sampler2D image, ivec2 pixel) {
    mat3 values;
    for (int i = 0; i < 9; ++i) {
        vec4 c = neighbor(image, pixel, ivec2(i % 3, i / 3) - 1);
        values[i % 3][i / 3] = as_gpuimage_stores(luma(c.rgb));
    }
    return values;
}

vec2 central_difference(mat3 m) {
    return vec2(m[2][1] - m[0][1], m[1][2] - m[1][0]);
}

// Differences come first, so that a flat area gives exactly 0.
vec2 corner_difference(mat3 m) {
    float falling = m[2][2] - m[0][0];
    float rising = m[2][0] - m[0][2];
    return vec2(falling + rising, falling - rising);
}

vec2 prewitt(mat3 m) {
    return central_difference(m) + corner_difference(m);
}

vec2 sobel(mat3 m) {
    return 2.0 * central_difference(m) + corner_difference(m);
}

// Above the rounding error of a gradient.
const float gradient_noise = 2e-6;

// A tie with the threshold counts, however it was rounded.
bool is_steep(vec2 gradient, float strength, float threshold) {
    return strength * (length(gradient) + gradient_noise) >= threshold;
}

// Whether the nearest of eight directions moves across, and down. Neither, if there is no gradient.
bvec2 compass_axes(vec2 gradient) {
    const float tan_half_sector = 0.41421356;
    return greaterThan(abs(gradient), max(tan_half_sector * abs(gradient.yx), gradient_noise));
}
