/// Tints the shadows with one colour and the highlights with another.
/// GPUImage: GPUImageHighlightShadowTintFilter.

#include "luma.glsl"

uniform float shadow_tint_intensity = 0.0;  /// 0 changes nothing. Range: 0 to 1.
uniform vec4 shadow_tint_color = vec4(1.0, 0.0, 0.0, 1.0);  /// Its alpha is unused. Range: 0 to 1.
                                                            /// Control: color.
uniform float highlight_tint_intensity = 0.0;  /// 0 changes nothing. Range: 0 to 1.
uniform vec4 highlight_tint_color = vec4(0.0, 0.0, 1.0, 1.0);  /// Its alpha is unused.
                                                               /// Range: 0 to 1. Control: color.

vec4 apply(vec4 c) {
    float light = clamp(luma(c.rgb), 0.0, 1.0);
    vec3 lifted = max(c.rgb, mix(shadow_tint_color.rgb, c.rgb, light));
    vec3 shadow = mix(c.rgb, lifted, shadow_tint_intensity);
    vec3 lowered = min(shadow, mix(shadow, highlight_tint_color.rgb, light));
    vec3 highlight = mix(c.rgb, lowered, highlight_tint_intensity);
    return vec4(mix(shadow, highlight, light), c.a);
}
