// Gradients, across and down, of 3x3 values. Include it after the filter's own parameters.

#include "gpuimage.glsl"
#include "luma.glsl"
#include "neighbors.glsl"

float luma_at(sampler2D image, ivec2 pixel) {
    return as_gpuimage_stores(luma(texelFetch(image, pixel, 0).rgb));
}

// GPUImage rounds the luminance of each pixel, and then reads between them.
float neighbor_luma(sampler2D image, ivec2 pixel, ivec2 offset) {
    if (!pxw_gpuimage) return luma(neighbor(image, pixel, offset).rgb);
    if (!texel_width_is_set && !texel_height_is_set) return luma_at(image, pixel + offset);
    vec2 away = clamp(vec2(offset) * neighbor_step() * vec2(pxw_input_size), -1e6, 1e6);
    ivec2 first = pixel + ivec2(floor(away));
    vec2 left = vec2(luma_at(image, first), luma_at(image, first + ivec2(0, 1)));
    vec2 right = vec2(luma_at(image, first + ivec2(1, 0)), luma_at(image, first + 1));
    vec2 rows = mix(left, right, fract(away.x));
    return mix(rows.x, rows.y, fract(away.y));
}

mat3 luma_around(sampler2D image, ivec2 pixel) {
    mat3 values;
    for (int i = 0; i < 9; ++i) {
        values[i % 3][i / 3] = neighbor_luma(image, pixel, ivec2(i % 3, i / 3) - 1);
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
