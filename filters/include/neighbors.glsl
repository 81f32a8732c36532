// Reading round a pixel, with GPUImage's optional step between taps. Include it after the filter's
// own parameters, since it adds the last two.

#include "texel_step.glsl"

uniform float texel_width;         /// The step across, as a fraction of the width. Unset, it is
                                   /// one pixel. Range: 0 to 0.05.
uniform bool texel_width_is_set;   /// Structural.
uniform float texel_height;        /// The step down, likewise. Range: 0 to 0.05.
uniform bool texel_height_is_set;  /// Structural.

vec2 neighbor_step() {
    bvec2 is_set = bvec2(texel_width_is_set, texel_height_is_set);
    return texel_step(vec2(texel_width, texel_height), is_set);
}

// The colour any number of steps from a pixel.
vec4 neighbor_between(sampler2D image, ivec2 pixel, vec2 offset) {
    return texture(image, (vec2(pixel) + 0.5) / vec2(pxw_input_size) + offset * neighbor_step());
}

vec4 neighbor(sampler2D image, ivec2 pixel, ivec2 offset) {
    if ((texel_width_is_set || texel_height_is_set) && offset != ivec2(0)) {
        return neighbor_between(image, pixel, vec2(offset));
    }
    return texelFetch(image, pixel + offset, 0);
}

// One channel of the 3x3 pixels round one, as [x][y] from the top left. Unused taps cost nothing.
mat3 channel_around(sampler2D image, ivec2 pixel, int channel) {
    mat3 values;
    for (int i = 0; i < 9; ++i) {
        values[i % 3][i / 3] = neighbor(image, pixel, ivec2(i % 3, i / 3) - 1)[channel];
    }
    return values;
}

mat3 red_around(sampler2D image, ivec2 pixel) {
    return channel_around(image, pixel, 0);
}
