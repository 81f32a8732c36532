/// Gives the base the saturation of the top, and keeps its hue and luminosity. Grey stays grey.
/// GPUImage: GPUImageSaturationBlendFilter.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    return vec4(mix(base.rgb, with_saturation_of(base.rgb, top.rgb), top.a), base.a);
}
