/// Fills square cells with the colour at their centres.
/// Alpha: any. GPUImage: GPUImagePixellateFilter.

#include "cells.glsl"

uniform sampler2D source;  /// The picture.

uniform float fractional_width_of_a_pixel = 0.05;  /// The side of a cell, as a fraction of the
    /// width. It is at least one pixel. Range: 0 to 1.

vec4 apply() {
    vec2 center = square_cell_center(pxw_pixel, square_cell_side(fractional_width_of_a_pixel));
    return texture(source, center / vec2(pxw_size));
}
