/// Gently darkens the base where the top is dark and lightens it where the top is light.
/// Alpha: premultiplied.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    vec3 straight = base.rgb * (base.a > 0.0 ? 1.0 / base.a : 1.0);
    return composite(base, top, base.rgb * mix(2.0 * top.rgb, top.aaa, straight));
}
