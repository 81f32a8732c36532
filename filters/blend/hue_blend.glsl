/// Gives the base the hue of the top, and keeps its saturation and luminosity.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    vec3 blended = relight(respread(top.rgb, chroma(base.rgb)), luminosity(base.rgb));
    return vec4(mix(base.rgb, blended, top.a), base.a);
}
