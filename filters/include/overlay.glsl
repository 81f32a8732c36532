// Moves c by `strength` towards its overlay blend with `tint`. The blend's two halves, multiply
// below 0.5 and screen above it, both differ from c by (2 tint - 1) min(c, 1 - c).
vec3 overlay(vec3 c, vec3 tint, float strength) {
    return c + min(c, 1.0 - c) * ((2.0 * tint - 1.0) * strength);
}
