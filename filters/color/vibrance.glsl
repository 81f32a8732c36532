/// Changes saturation in proportion to how colourful a pixel is, and keeps its highest channel.
/// GPUImage: GPUImageVibranceFilter.

#include "hexcone.glsl"

uniform float vibrance = 0.0;  /// Above 0 saturates. Range: -1.2 to 1.2.

vec4 apply(vec4 c) {
    vec3 below = highest(c.rgb) - c.rgb;
    return vec4(c.rgb - below * (vibrance * (below.r + below.g + below.b)), c.a);
}
