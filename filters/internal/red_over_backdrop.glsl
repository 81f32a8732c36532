/// The first step of `red_window`: red over the backdrop and, in alpha, its opposite over it.
/// Internal. Channelwise.

#include "red_window.glsl"

vec4 apply(vec4 c) {
    float coverage = has_coverage() ? c.a : 1.0;
    vec2 laid = vec2(c.r, 1.0 - backdrop()) * coverage + backdrop() * (1.0 - coverage);
    return laid.xxxy;
}
