/// Lays a picture, such as a logo or a watermark, on another at its own size. Pixels that it does
/// not cover, or where it is clear, are copied exactly.
/// Input: base. The picture underneath, which gives the size.
/// Alpha: any.

#include "burn.glsl"
#include "coverage.glsl"
#include "fill.glsl"
#include "nonseparable.glsl"

uniform sampler2D top;  /// The picture to lay on it. What reaches past the base is cut off.

uniform int x = 0;  /// Pixels to the right or, from an anchor on the right, to the left.
                    /// Range: -100 to 2000. Limits: -1000000000 to 1000000000.
uniform int y = 0;  /// Pixels down or, from an anchor at the bottom, up.
                    /// Range: -100 to 2000. Limits: -1000000000 to 1000000000.
uniform float opacity = 1.0;  /// Multiplies the top's alpha. Range: 0 to 1. Limits: 0 to 1.
uniform int mode = 0;
    /// How the colours combine where both layers show, as in the filter of that name with _blend.
    /// Values: normal, add, subtract, multiply, divide, screen, overlay, hard_light, soft_light,
    /// darken, lighten, difference, exclusion, color_burn, color_dodge, linear_burn, color,
    /// luminosity, hue, saturation. Structural.
uniform int anchor = 0;
    /// The point of the two pictures that coincides when x and y are 0.
    /// Values: top_left, top, top_right, left, center, right, bottom_left, bottom, bottom_right.

const int normal = 0, add = 1, subtract = 2, multiply = 3, quotient = 4, screen = 5, overlay = 6,
          hard_light = 7, soft_light = 8, darken = 9, lighten = 10, difference = 11, exclusion = 12,
          color_burn = 13, color_dodge = 14, linear_burn = 15, color = 16, light = 17, hue = 18;

bool is_premultiplied() {
    return pxw_input_alpha == PXW_ALPHA_PREMULTIPLIED;
}

vec3 straight_color(vec4 c) {
    return is_premultiplied() ? c.rgb * (c.a > 0.0 ? 1.0 / c.a : 0.0) : c.rgb;
}

// What two opaque colours give, b underneath and t on top.
vec3 blend(vec3 b, vec3 t) {
    vec4 under = vec4(b, 1.0), over = vec4(t, 1.0);
    switch (mode) {
    case add: return min(b + t, 1.0);
    case subtract: return max(b - t, 0.0);
    case multiply: return b * t;
    case quotient: return divide(under, over);
    case screen: return t + b * (1.0 - t);
    case overlay: return multiply_or_screen(under, over, under);
    case hard_light: return multiply_or_screen(under, over, over);
    case soft_light: return soften(under, over);
    case darken: return min(b, t);
    case lighten: return max(b, t);
    case difference: return abs(b - t);
    case exclusion: return b + t * (1.0 - 2.0 * b);
    case color_burn: return burn(under, over).rgb;
    case color_dodge: return dodge(under, over);
    case linear_burn: return max(b + t - 1.0, 0.0);
    case color: return relight(t, luminosity(b));
    case light: return relight(b, luminosity(t));
    case hue: return with_hue_of(b, t);
    default: return with_saturation_of(b, t);
    }
}

ivec2 top_left_corner() {
    ivec2 halves = ivec2(anchor % 3, anchor / 3);
    ivec2 room = pxw_input_size - textureSize(top, 0);
    return (room * halves >> 1) + mix(ivec2(x, y), -ivec2(x, y), equal(halves, ivec2(2)));
}

vec4 apply(vec4 base) {
    ivec2 at = pxw_pixel - top_left_corner();
    if (any(greaterThanEqual(uvec2(at), uvec2(textureSize(top, 0))))) return base;
    vec4 c = texelFetch(top, at, 0);
    if (mode != normal) {
        // As in PDF, the top keeps its own colour as far as the base is clear.
        vec3 blended = blend(straight_color(base), straight_color(c));
        c.rgb = mix(c.rgb, in_input_form(vec4(blended, c.a)).rgb, base.a);
    }
    float cover = c.a * opacity;
    if (is_premultiplied()) return c * opacity + base * (1.0 - cover);
    float alpha = cover + base.a * (1.0 - cover);
    return cover > 0.0 ? vec4(mix(base.rgb, c.rgb, cover / alpha), alpha) : base;
}
