/// Gives the base the luminosity of the top, and keeps its hue and saturation.
/// GPUImage: GPUImageLuminosityBlendFilter.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    return vec4(mix(base.rgb, relight(base.rgb, luminosity(top.rgb)), top.a), base.a);
}
