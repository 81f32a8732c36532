/// Gives the base the hue and saturation of the top, and keeps its luminosity.
/// GPUImage: GPUImageColorBlendFilter.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    return vec4(mix(base.rgb, relight(top.rgb, luminosity(base.rgb)), top.a), base.a);
}
