/// Darkens the base by dividing its inverse by the top; white changes nothing. Alpha is burnt like
/// a colour channel, so a clear top pixel still acts.

vec4 apply(vec4 base, vec4 top) {
    vec4 burnt = max(1.0 - (1.0 - base) / max(top, 1e-20), 0.0);
    // White stays white, even under black, where any rounding error would be multiplied up.
    return mix(burnt, base, greaterThan(base, vec4(1.0 - 1e-6)));
}
