/// Shows a second picture in a rectangle of the first. Inside it the two are cross-faded, alpha
/// included.
/// Alpha: premultiplied.

#include "pixels.glsl"

uniform sampler2D inset;  /// Stretched to fill the rectangle.

uniform float center_x = 0.0;      /// The rectangle's centre, as a fraction of the width.
                                   /// Range: 0 to 1.
uniform float center_y = 0.0;      /// The same, of the height. Range: 0 to 1.
uniform float width = 0.4;         /// As a fraction of the base's. Range: 0 to 1. Limits: 0 to inf.
uniform float height = 0.4;        /// As a fraction of the base's. Range: 0 to 1. Limits: 0 to inf.
uniform float transparency = 0.2;  /// How much of the base shows through. Range: 0 to 1.

// The first pixel whose centre is at or past a position.
vec2 first_pixel_from(vec2 position) {
    vec2 size = vec2(pxw_input_size);
    return ceil(snap_to_whole(position * size - 0.5, size));
}

vec4 apply(vec4 base) {
    vec2 extent = vec2(width, height);
    vec2 corner = vec2(center_x, center_y) - 0.5 * extent;
    if (any(lessThan(vec2(pxw_pixel), first_pixel_from(corner))) ||
        any(greaterThanEqual(vec2(pxw_pixel), first_pixel_from(corner + extent)))) {
        return base;
    }
    return mix(texture(inset, (pxw_uv - corner) / extent), base, clamp(transparency, 0.0, 1.0));
}
