/// Gives the base the hue of the top, and keeps its saturation and luminosity.
/// GPUImage: GPUImageHueBlendFilter.

#include "nonseparable.glsl"

vec4 apply(vec4 base, vec4 top) {
    return vec4(mix(base.rgb, with_hue_of(base.rgb, top.rgb), top.a), base.a);
}
