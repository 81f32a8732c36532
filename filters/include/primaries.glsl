// Linear light in one set of primaries or another.

vec3 xyz(float x, float y) { return vec3(x, y, 1.0 - x - y); }

// Scales the primaries so that together they make D65, the white of all three sets, with Y = 1.
mat3 to_xyz(int primaries) {
    mat3 m = mat3(xyz(0.64, 0.33), xyz(0.30, 0.60), xyz(0.15, 0.06));
    if (primaries == PXW_PRIMARIES_DISPLAY_P3) {
        m = mat3(xyz(0.68, 0.32), xyz(0.265, 0.69), xyz(0.15, 0.06));
    } else if (primaries == PXW_PRIMARIES_BT2020) {
        m = mat3(xyz(0.708, 0.292), xyz(0.17, 0.797), xyz(0.131, 0.046));
    }
    vec3 strength = inverse(m) * (xyz(0.3127, 0.3290) / 0.3290);
    return mat3(m[0] * strength.r, m[1] * strength.g, m[2] * strength.b);
}

mat3 change_of_primaries(int from, int to) {
    return inverse(to_xyz(to)) * to_xyz(from);
}
