/// Shifts the hues near that of skin, and leaves the others.
/// GPUImage: GPUImageSkinToneFilter.

#include "hexcone.glsl"

uniform float skin_tone_adjust = 0.0;      /// Below 0 is pinker; above 0 is greener or more orange.
                                           /// Range: -0.3 to 0.3.
uniform float skin_hue = 0.05;             /// In turns from red. Range: 0 to 1.
uniform float skin_hue_threshold = 40.0;   /// More narrows the band of hues. Range: 0 to 100.
uniform float max_hue_shift = 0.25;        /// In turns, for an adjustment of 1. Range: 0 to 1.
uniform float max_saturation_shift = 0.4;  /// For an adjustment of 1 towards orange. Range: 0 to 1.
uniform int upper_skin_tone_color = 0;     /// Where an adjustment above 0 leads.
                                           /// Values: green, orange.

const int orange = 1;

vec4 apply(vec4 c) {
    float turns = hue_in_sixths(c.rgb) / 6.0;
    float away = 2.0 * abs(fract(turns - skin_hue + 0.5) - 0.5);
    float adjust = skin_tone_adjust * min(exp(-away * away * skin_hue_threshold), 1.0);

    bool saturates = upper_skin_tone_color == orange && skin_tone_adjust > 0.0;
    turns += adjust * (saturates ? 0.0 : max_hue_shift);
    float top = highest(c.rgb);
    float spread = chroma(c.rgb) + top * adjust * (saturates ? max_saturation_shift : 0.0);
    return vec4(from_hue(turns, top, spread), pxw_gpuimage ? 1.0 : c.a);
}
