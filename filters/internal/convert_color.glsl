/// Changes the transfer curve and the primaries. The numbers are those of pixweld/frame.h.
/// Internal.

#include "primaries.glsl"
#include "transfer.glsl"

uniform int from_transfer = 1;   /// Structural.
uniform int to_transfer = 1;     /// Structural.
uniform int from_primaries = 1;  /// Structural.
uniform int to_primaries = 1;    /// Structural.

vec4 apply(vec4 c) {
    vec3 light = to_linear(c.rgb, from_transfer);
    if (from_primaries != to_primaries) {
        light = change_of_primaries(from_primaries, to_primaries) * light;
    }
    return vec4(from_linear(light, to_transfer), c.a);
}
