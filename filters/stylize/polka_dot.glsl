/// Draws a dot on black in each square cell, with the colour at its centre.
/// Alpha: any. GPUImage: GPUImagePolkaDotFilter.

#include "aspect.glsl"
#include "cells.glsl"

uniform sampler2D source;  /// The picture.

uniform float fractional_width_of_a_pixel = 0.05;  /// The side of a cell, as a fraction of the
    /// width. It is at least one pixel. Range: 0 to 1.
uniform float dot_scaling = 0.9;  /// The width of a dot, as a fraction of its cell. Range: 0 to 1.

vec4 apply() {
    float side = square_cell_side(fractional_width_of_a_pixel);
    vec2 center = square_cell_center(pxw_pixel, side);
    vec4 cell = texture(source, center / vec2(pxw_size));
    float radius = 0.5 * side * dot_scaling + position_tie * float(pxw_size.x);
    return vec4(distance(vec2(pxw_pixel) + 0.5, center) <= radius ? cell.rgb : vec3(0.0), cell.a);
}
