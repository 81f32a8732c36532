/// Pastes without a seam, by giving the base the gradients of the top where the top is opaque. Each
/// iteration spreads the change by one step.
/// GPUImage: GPUImagePoissonBlendFilter.
/// Input: base. The picture to paste into, which keeps its alpha.
/// Input: top. The picture to paste.
/// Graph: [0][1]self=repeat=$num_iterations

#include "texel_step.glsl"

uniform sampler2D base;  /// The result so far.
uniform sampler2D top;   /// The picture to paste.

uniform float mix_ = 0.5;           /// How far each iteration moves. Range: 0 to 1.
uniform int num_iterations = 10;    /// 0 counts as 1. Range: 1 to 20. Limits: 0 to 500. Structural.
uniform float texel_width;          /// The step across, as a fraction of the width. Unset, it is
                                    /// one pixel. Range: 0 to 0.05.
uniform bool texel_width_is_set;
uniform float texel_height;         /// The step down, likewise. Range: 0 to 0.05.
uniform bool texel_height_is_set;

vec3 whole_neighbors(sampler2D image, ivec2 pixel) {
    return texelFetch(image, pixel + ivec2(-1, 0), 0).rgb +
           texelFetch(image, pixel + ivec2(1, 0), 0).rgb +
           texelFetch(image, pixel + ivec2(0, -1), 0).rgb +
           texelFetch(image, pixel + ivec2(0, 1), 0).rgb;
}

vec3 spaced_neighbors(sampler2D image, vec2 uv) {
    vec2 away = texel_step(vec2(texel_width, texel_height),
                           bvec2(texel_width_is_set, texel_height_is_set));
    return texture(image, uv - vec2(away.x, 0.0)).rgb + texture(image, uv + vec2(away.x, 0.0)).rgb +
           texture(image, uv - vec2(0.0, away.y)).rgb + texture(image, uv + vec2(0.0, away.y)).rgb;
}

vec4 apply() {
    vec4 pasted;
    vec3 gap;
    if (texel_width_is_set || texel_height_is_set || textureSize(top, 0) != pxw_size) {
        pasted = texture(top, pxw_uv);
        gap = spaced_neighbors(base, pxw_uv) - spaced_neighbors(top, pxw_uv);
    } else {
        pasted = texelFetch(top, pxw_pixel, 0);
        gap = whole_neighbors(base, pxw_pixel) - whole_neighbors(top, pxw_pixel);
    }
    vec4 c = texelFetch(base, pxw_pixel, 0);
    return vec4(mix(c.rgb, pasted.rgb + 0.25 * gap, pasted.a * mix_), c.a);
}
