/// Shows the first picture on one side of a line and the second on the other, to compare them.
/// Alpha: any.

#include "pixels.glsl"

uniform sampler2D second;  /// Shown below or right of the line. It has the size of the first.

uniform float divider = 0.5;        /// The line, as a fraction of the height or width.
                                    /// Range: 0 to 1.
uniform bool side_by_side = false;  /// Splits into left and right, not top and bottom.

void setup() {
    pxw_require(textureSize(second, 0) == pxw_input_size);  /// The inputs must have one size.
}

vec4 apply(vec4 first) {
    bvec2 is_past = greaterThan(vec2(pxw_pixel), to_pixels(vec2(divider), pxw_input_size));
    vec4 other = texelFetch(second, pxw_pixel, 0);
    return (side_by_side ? is_past.x : is_past.y) ? other : first;
}
