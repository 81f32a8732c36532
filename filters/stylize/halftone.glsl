/// Draws a black dot on white in each square cell. The darker the cell's centre, the larger it is.
/// GPUImage: GPUImageHalftoneFilter.

#include "aspect.glsl"
#include "cells.glsl"
#include "luma.glsl"

uniform sampler2D source;  /// The picture.

uniform float fractional_width_of_a_pixel = 0.01;  /// The side of a cell, as a fraction of the
    /// width. It is at least one pixel. Range: 0 to 1.

vec4 apply() {
    float side = square_cell_side(fractional_width_of_a_pixel);
    vec2 center = square_cell_center(pxw_pixel, side);
    vec4 own = texelFetch(source, pxw_pixel, 0);
    float darkness = 1.0 - luma(visible_color(texture(source, center / vec2(pxw_size)), own));
    // A tie is paper, or white would get a speck wherever a pixel lies on a cell's centre.
    float radius = (darkness - position_tie) * (0.5 * side);
    bool is_paper = distance(vec2(pxw_pixel) + 0.5, center) > radius;
    return vec4(vec3(is_paper), pxw_gpuimage ? 1.0 : own.a);
}
