/// Changes the transfer curve and the primaries. The numbers are those of pixweld/frame.h.
/// Internal.

#include "transfer.glsl"

uniform int from_transfer = 1;   /// Structural.
uniform int to_transfer = 1;     /// Structural.
uniform int from_primaries = 1;  /// Structural.
uniform int to_primaries = 1;    /// Structural.

const int display_p3 = 2, bt2020 = 3;

vec3 xyz(float x, float y) { return vec3(x, y, 1.0 - x - y); }

// Scales the primaries so that together they make D65, the white of all three sets.
mat3 to_xyz(int primaries) {
    mat3 m = mat3(xyz(0.64, 0.33), xyz(0.30, 0.60), xyz(0.15, 0.06));
    if (primaries == display_p3) {
        m = mat3(xyz(0.68, 0.32), xyz(0.265, 0.69), xyz(0.15, 0.06));
    } else if (primaries == bt2020) {
        m = mat3(xyz(0.708, 0.292), xyz(0.17, 0.797), xyz(0.131, 0.046));
    }
    vec3 strength = inverse(m) * xyz(0.3127, 0.3290);
    return mat3(m[0] * strength.r, m[1] * strength.g, m[2] * strength.b);
}

vec4 apply(vec4 c) {
    vec3 light = to_linear(c.rgb, from_transfer);
    if (from_primaries != to_primaries) {
        light = (inverse(to_xyz(to_primaries)) * to_xyz(from_primaries)) * light;
    }
    return vec4(from_linear(light, to_transfer), c.a);
}
