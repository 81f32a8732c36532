/// Lightens the base by dividing it by the inverse of the top; black changes nothing.
/// Alpha: premultiplied.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    vec3 straight = min(top.rgb / max(top.a, 0.01), 0.99);
    vec3 dodged = base.rgb * top.a / (1.0 - straight);
    vec3 white = vec3(top.a * base.a);
    // The margin keeps layers that sum to exactly white, as black and white do, on the dodged side.
    bvec3 is_past_white = greaterThan(top.rgb * base.a + base.rgb * top.a, white * (1.0 + 1e-6));
    return opaque_in_gpuimage(composite(base, top, mix(dodged, white, is_past_white)));
}
