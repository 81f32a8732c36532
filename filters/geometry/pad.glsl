/// Puts an exact copy of the picture on a larger canvas.
/// Alpha: any. Moves pixels.

#include "fields.glsl"
#include "fill.glsl"

uniform sampler2D source;  /// The picture.

uniform int width = 0;   /// The canvas's, in pixels. 0 ends it where the picture ends.
                         /// Range: 0 to 1920. Limits: 0 to 1000000.
uniform int height = 0;  /// Likewise. Range: 0 to 1080. Limits: 0 to 1000000.
uniform int x = 0;       /// Pixels to the left of the picture. -1 centres it.
                         /// Range: -1 to 960. Limits: -1 to 1000000.
uniform int y = 0;       /// Pixels above the picture. -1 centres it.
                         /// Range: -1 to 540. Limits: -1 to 1000000.
uniform vec4 color = vec4(0.0, 0.0, 0.0, 1.0);  /// The border's, as straight RGBA. Range: 0 to 1.
                                                /// Control: color.

ivec2 output_size() {
    ivec2 needed = pxw_input_size + max(ivec2(x, y), 0);
    pxw_require(width == 0 || width >= needed.x);    /// width is less than x plus the picture's.
    pxw_require(height == 0 || height >= needed.y);  /// height is less than y plus the picture's.
    return max(ivec2(width, height), needed);
}

ivec2 corner_on(ivec2 canvas) {
    ivec2 corner = ivec2(x, y);
    return mix(corner, (canvas - pxw_input_size) / 2, lessThan(corner, ivec2(0)));
}

int output_fields() {
    return fields_from(corner_on(max(ivec2(width, height), pxw_input_size)));
}

vec4 apply() {
    return copy_or_fill(source, pxw_pixel - corner_on(pxw_size), color);
}
