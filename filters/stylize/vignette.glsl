/// Fades the picture to a colour with distance from a point. Distances are fractions of the width
/// and height, so the fade has the picture's shape.
/// GPUImage: GPUImageVignetteFilter.

uniform vec2 vignette_center = vec2(0.5);  /// Where distance is measured from. Range: 0 to 1.
                                           /// Control: point.
uniform vec3 vignette_color = vec3(0.0);   /// What it fades to. Range: 0 to 1. Control: color.
uniform float vignette_start = 0.3;        /// Where the fade begins. Range: 0 to 1.
uniform float vignette_end = 0.75;         /// Where it is complete. Range: 0 to 1.

vec4 apply(vec4 c) {
    // Unlike smoothstep, this is defined for equal ends (a step) and for reversed ones.
    float slope = vignette_end == vignette_start ? 1e30 : 1.0 / (vignette_end - vignette_start);
    float t = clamp((distance(pxw_uv, vignette_center) - vignette_end) * slope + 1.0, 0.0, 1.0);
    float fade = t * t * (3.0 - 2.0 * t);
    return vec4(c.rgb + (vignette_color - c.rgb) * fade, c.a);
}
