/// Changes hue, saturation and value in the HSV model.

#include "hexcone.glsl"

uniform float hue_shift = 0.0;   /// In degrees; red moves towards yellow. Range: -180 to 180.
uniform float set_hue;           /// Gives every pixel this hue in degrees, with red at 0, instead
                                 /// of shifting. Range: 0 to 360.
uniform bool set_hue_is_set;
uniform float saturation = 1.0;  /// A factor; the result stops at full saturation.
                                 /// Range: 0 to 2. Limits: 0 to inf.
uniform float value = 1.0;       /// A factor. Range: 0 to 2. Limits: 0 to inf.

vec4 apply(vec4 c) {
    float kept = set_hue_is_set ? 0.0 : 1.0 / 6.0;
    float added = fract((set_hue_is_set ? set_hue : hue_shift) / 360.0);
    float top = highest(c.rgb) * value;
    // A colour with a negative channel is past full saturation already, and may stay so.
    float spread = min(chroma(c.rgb) * (saturation * value), max(top, chroma(c.rgb) * value));
    return vec4(from_hue(hue_in_sixths(c.rgb) * kept + added, top, spread), c.a);
}
