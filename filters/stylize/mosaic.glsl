/// Rebuilds a picture from the tiles of a sheet, choosing one for each cell by its brightness.
/// GPUImage: GPUImageMosaicFilter.

#include "cells.glsl"

uniform sampler2D tiles;    /// The sheet. Row by row, its tiles stand for ever darker cells.
uniform sampler2D picture;  /// What to rebuild.

uniform vec2 input_tile_size = vec2(0.125);    /// As fractions of the sheet. Range: 0 to 1.
uniform float num_tiles = 64.0;                /// How many of them to use.
                                               /// Range: 1 to 256. Limits: 1 to inf.
uniform vec2 display_tile_size = vec2(0.025);  /// A cell, as fractions of the result; 0 is one
                                               /// pixel. Range: 0 to 1. Limits: 0 to inf.
uniform bool color_on = true;                  /// Multiplies each tile by its cell's colour.
uniform ivec2 output_size_;                    /// In pixels. Unset, it is the picture's.
                                               /// Range: 1 to 256. Limits: 1 to inf.
uniform bool output_size_is_set;

// Keeps a product that should be whole from being rounded down.
const float tie = 5e-7;

ivec2 output_size() {
    ivec2 natural = pxw_gpuimage ? textureSize(tiles, 0) : textureSize(picture, 0);
    return output_size_is_set ? output_size_ : natural;
}

vec4 apply() {
    vec2 cell_size = display_tile_size * vec2(pxw_size);
    cell_size = mix(cell_size, vec2(1.0), lessThan(display_tile_size, vec2(tie)));
    vec2 cell = cell_index(pxw_pixel, cell_size);
    vec2 within = (vec2(pxw_pixel) + 0.5) / cell_size - cell;
    vec4 c = texture(picture, cell * (cell_size / vec2(pxw_size)));

    float tile = floor(num_tiles * (1.0 + tie - dot(c.rgb, vec3(0.299, 0.587, 0.114))));
    tile = pxw_gpuimage ? tile : clamp(tile, 0.0, ceil(num_tiles) - 1.0);
    float sheet_widths = tile * input_tile_size.x;
    float row = floor(sheet_widths * (1.0 + tie));
    vec2 corner = vec2(sheet_widths - row, row * input_tile_size.y);
    vec4 tint = color_on ? c : vec4(vec3(1.0), pxw_gpuimage ? 1.0 : c.a);
    return texture(tiles, corner + within * input_tile_size) * tint;
}
