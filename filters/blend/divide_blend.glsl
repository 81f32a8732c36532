/// Divides the base by the top, up to white. A black top turns all but black to white.
/// Alpha: premultiplied.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    // The floor makes any light over none huge, and leaves none over none at 0.
    vec3 quotient = max(base.rgb, 0.0) * (top.a * top.a) / max(top.rgb, 1e-20);
    return composite(base, top, min(quotient, top.a * base.a));
}
