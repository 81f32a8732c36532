// The colour burn of straight layers, in all four channels.
vec4 burn(vec4 base, vec4 top) {
    vec4 burnt = max(1.0 - (1.0 - base) / max(top, 1e-20), 0.0);
    // White stays white, even under black, where any rounding error would be multiplied up.
    return mix(burnt, base, greaterThan(base, vec4(1.0 - 1e-6)));
}
