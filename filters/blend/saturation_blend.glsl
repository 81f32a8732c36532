/// Gives the base the saturation of the top, and keeps its hue and luminosity. Grey stays grey.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    vec3 blended = relight(respread(base.rgb, chroma(top.rgb)), luminosity(base.rgb));
    return vec4(mix(base.rgb, blended, top.a), base.a);
}
