/// Like `pixellate`, but only within a circle.
/// Alpha: any. GPUImage: GPUImagePixellatePositionFilter.

#include "aspect.glsl"
#include "cells.glsl"

uniform sampler2D source;  /// The picture.

uniform float fractional_width_of_a_pixel = 0.05;  /// The side of a cell, as a fraction of the
    /// width. It is at least one pixel. Range: 0 to 1.
uniform vec2 center = vec2(0.5);  /// Where the circle lies, in widths of the picture, whose middle
                                  /// is at 0.5 both ways. Range: 0 to 1. Control: point_in_widths.
uniform float radius = 0.25;      /// As a fraction of the width. Range: 0 to 1.

vec4 apply() {
    if (length(widths_from(center, pxw_uv)) >= radius - position_tie) {
        return texelFetch(source, pxw_pixel, 0);
    }
    vec2 middle = square_cell_center(pxw_pixel, square_cell_side(fractional_width_of_a_pixel));
    return texture(source, middle / vec2(pxw_size));
}
