/// Takes each pixel from the place in the picture that a map names, with a bilinear tap. The
/// result has the map's size.
/// Alpha: any.

#include "fill.glsl"

uniform sampler2D source;  /// The picture.
uniform sampler2D map;     /// x in red and y in green, from the top left. Table.
uniform sampler2D y_map;   /// If given, its red is y. Table. Optional.

uniform int units = 0;  /// `fractions` run from 0 to 1 between the picture's edges. `pixels` are
                        /// floats that count from the first pixel's centre, as in OpenCV. `levels`
                        /// count so in a 16-bit map, as in FFmpeg. `auto` is `fractions` for one
                        /// map and `levels` for two. Values: auto, fractions, pixels, levels.
uniform vec4 fill = vec4(0.0);  /// Straight RGBA, for places outside the picture. Range: 0 to 1.
                                /// Control: color.

const int automatic = 0, fractions = 1, pixels = 2, levels = 3;

bool has_y_map() {
    return pxw_input_sizes[2] != ivec2(0);
}

ivec2 output_size() {
    ivec2 size = pxw_input_sizes[1];
    pxw_require(!has_y_map() || pxw_input_sizes[2] == size);  /// The maps must have one size.
    return size;
}

vec4 apply() {
    vec2 uv = texelFetch(map, pxw_pixel, 0).rg;
    if (has_y_map()) uv.y = texelFetch(y_map, pxw_pixel, 0).r;
    if (units == levels || (units == automatic && has_y_map())) {
        uv = (floor(65535.0 * uv + 0.5) + 0.5) / vec2(pxw_input_size);
    } else if (units == pixels) {
        uv = (uv + 0.5) / vec2(pxw_input_size);
    }
    // Rounding must not decide about a place on the picture's edge.
    if (all(lessThanEqual(abs(uv - 0.5), vec2(0.5 + 2e-7)))) return texture(source, uv);
    return in_input_form(fill);
}
