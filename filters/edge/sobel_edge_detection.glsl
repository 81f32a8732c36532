/// Shows edges as white on black: the size of the Sobel gradient of luminance.
/// Alpha: premultiplied.

#include "luma.glsl"
#include "texel_step.glsl"

uniform sampler2D source;  /// The picture.

uniform float edge_strength = 1.0;  /// Multiplies the gradient. Range: 0 to 4.
uniform float texel_width;          /// The step across, as a fraction of the width. Unset, it is
                                    /// one pixel. Range: 0 to 0.05.
uniform bool texel_width_is_set;
uniform float texel_height;         /// The step down, likewise. Range: 0 to 0.05.
uniform bool texel_height_is_set;

// The luminance of one neighbour, times its weights across and down.
vec2 weighed(vec4 c, ivec2 offset) {
    return luma(c.rgb) * vec2(offset * (2 - abs(offset.yx)));
}

vec2 whole_taps(ivec2 pixel, ivec2 offset) {
    return weighed(texelFetch(source, pixel + offset, 0), offset) +
           weighed(texelFetch(source, pixel - offset, 0), -offset);
}

vec2 spaced_taps(vec2 uv, ivec2 offset) {
    vec2 away = vec2(offset) * texel_step(vec2(texel_width, texel_height),
                                          bvec2(texel_width_is_set, texel_height_is_set));
    return weighed(texture(source, uv + away), offset) +
           weighed(texture(source, uv - away), -offset);
}

vec4 apply() {
    vec2 gradient;
    if (texel_width_is_set || texel_height_is_set) {
        gradient = spaced_taps(pxw_uv, ivec2(1, -1)) + spaced_taps(pxw_uv, ivec2(1, 0)) +
                   spaced_taps(pxw_uv, ivec2(1, 1)) + spaced_taps(pxw_uv, ivec2(0, 1));
    } else {
        gradient = whole_taps(pxw_pixel, ivec2(1, -1)) + whole_taps(pxw_pixel, ivec2(1, 0)) +
                   whole_taps(pxw_pixel, ivec2(1, 1)) + whole_taps(pxw_pixel, ivec2(0, 1));
    }
    float edge = edge_strength * length(gradient);
    float alpha = pxw_gpuimage ? 1.0 : texelFetch(source, pxw_pixel, 0).a;
    // A translucent pixel is at most white, which premultiplied is its alpha. An opaque one, give
    // or take the rounding of an earlier blur, may go past white.
    return vec4(vec3(alpha < 0.9999 ? min(edge, alpha) : edge), alpha);
}
