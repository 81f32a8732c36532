/// Changes the transfer curve and the primaries. The numbers are those of pixweld/frame.h.
/// Internal.

uniform int from_transfer = 1;   /// Structural.
uniform int to_transfer = 1;     /// Structural.
uniform int from_primaries = 1;  /// Structural.
uniform int to_primaries = 1;    /// Structural.

const int srgb = 1, bt709 = 3;
const int display_p3 = 2, bt2020 = 3;

// Negative values are mirrored. BT.709 is taken as a display shows it, by BT.1886.
vec3 to_linear(vec3 c, int transfer) {
    vec3 m = abs(c);
    if (transfer == srgb) {
        m = mix(pow((m + 0.055) / 1.055, vec3(2.4)), m / 12.92, lessThanEqual(m, vec3(0.04045)));
    } else if (transfer == bt709) {
        m = pow(m, vec3(2.4));
    }
    return sign(c) * m;
}

vec3 from_linear(vec3 c, int transfer) {
    vec3 m = abs(c);
    if (transfer == srgb) {
        m = mix(1.055 * pow(m, vec3(1.0 / 2.4)) - 0.055, m * 12.92, lessThanEqual(m, vec3(0.0031308)));
    } else if (transfer == bt709) {
        m = pow(m, vec3(1.0 / 2.4));
    }
    return sign(c) * m;
}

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
