/// Makes a green or blue screen clear by its chromaticity, so that shadows on it go too, and takes
/// the screen's tint out of what remains.

uniform vec3 chroma_color = vec3(0.0);  /// The key. Black stands for green; to key out neutral
                                        /// colours, give a grey. Range: 0 to 1. Control: color.
uniform float luma_mask = 1.0;          /// The higher, the more dark colours count as neutral.
                                        /// Range: 0 to 10. Limits: 0 to inf.
uniform float alpha_cutoff_min = 0.2;   /// Colours this near to the key are removed. Range: 0 to 1.
uniform float alpha_scale = 10.0;       /// How fast alpha rises from there. Range: 0 to 20.
uniform float alpha_exponent = 0.1;     /// The lower, the harder that edge.
                                        /// Range: 0 to 1. Limits: 0 to inf.
uniform float despill_scale = 0.0;      /// How much of the key's colour is taken out of the edge.
                                        /// Range: 0 to 1.
uniform float despill_exponent = 0.1;   /// The higher, the further in that reaches.
                                        /// Range: 0 to 1. Limits: 0 to inf.
uniform vec3 ambient_color = vec3(0.0); /// The light that replaces it. Black stands for white.
                                        /// Range: 0 to 1. Control: color.
uniform float ambient_scale = 0.0;      /// How much of that light is added. Range: 0 to 1.

// The power is so steep at 0 that the key itself would show through rounding alone.
const float tie = 5e-7;

// The defaults are black, which as they stand would key out every grey and add no light.
vec3 unless_black(vec3 given, vec3 usual) {
    return given == vec3(0.0) && !pxw_gpuimage ? usual : given;
}

// Each channel's share of the sum, halved, less that of a grey. Dark colours tend to 0.
vec3 chromaticity(vec3 c) {
    vec3 light = max(c, 0.0);
    float sum = light.r + light.g + light.b;
    float darkness = exp(sum * (-radians(360.0) / max(luma_mask, 1e-20)));
    return (light - sum / 3.0) * ((1.0 - darkness) / (max(sum, 1e-20) * (2.0 + 4.0 * darkness)));
}

vec4 apply(vec4 c) {
    vec3 key = unless_black(chroma_color, vec3(0.0, 1.0, 0.0));
    float gap = distance(chromaticity(c.rgb), chromaticity(key));
    float t = (gap - (alpha_cutoff_min + tie)) * alpha_scale;
    vec2 powers = exp2(log2(clamp(t, 1e-30, 1.0)) * vec2(alpha_exponent, despill_exponent));
    powers = t > 0.0 ? powers : vec2(0.0);

    vec3 ambient = unless_black(ambient_color, vec3(1.0)) * vec3(0.3, 0.59, 0.11);
    vec3 correction = ambient_scale * ambient - despill_scale * key;
    return vec4(c.rgb + c.rgb * correction * (1.0 - powers.y),
                powers.x * (pxw_gpuimage ? 1.0 : c.a));
}
