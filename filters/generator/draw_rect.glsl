/// Draws the outline of a rectangle on a picture, which keeps its alpha.

#include "pixels.glsl"

uniform vec4 rect = vec4(0.0, 1.0, 0.0, 1.0);  /// Left, right, top and bottom, as fractions of the
                                               /// width and height. Range: 0 to 1.
uniform int radius = 1;  /// The outline reaches this many pixels inwards from the edge, and less
                         /// than half as far outwards. Range: 1 to 20. Limits: 0 to inf.
uniform vec4 color = vec4(1.0, 0.0, 0.0, 1.0);  /// Mixed in by its alpha. Range: 0 to 1.
                                                /// Control: color.

vec4 apply(vec4 c) {
    vec2 first = trunc(to_pixels(min(rect.xz, rect.yw), pxw_input_size));
    vec2 last = trunc(to_pixels(max(rect.xz, rect.yw), pxw_input_size));
    vec2 beyond = max(first - vec2(pxw_pixel), vec2(pxw_pixel) - last);  // Negative inside.
    vec2 outside = max(beyond, 0.0);
    float reach = float(radius);
    bool is_on = max(beyond.x, beyond.y) >= -reach && dot(outside, outside) < 0.25 * reach * reach;
    return is_on ? vec4(mix(c.rgb, color.rgb, color.a), c.a) : c;
}
