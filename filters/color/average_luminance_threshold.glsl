/// Makes each pixel white or black, by whether it is as bright as the same frame's luminosity.
/// GPUImage: GPUImageAverageLuminanceThresholdFilter.
/// Graph: [0]reduce=mean_color[mean];[0][mean]self
/// Input: source. The picture.

#include "luma.glsl"

uniform sampler2D mean;  /// The mean colour. Table.

uniform float threshold_multiplier = 1.0;  /// Scales the threshold. Range: 0 to 2.

// More than the relative error of the mean, so that a flat picture is white everywhere.
const float mean_tie = 4e-6;

vec4 apply(vec4 c) {
    float threshold = threshold_multiplier * luma(texelFetch(mean, ivec2(0), 0).rgb);
    return vec4(vec3(step(threshold - mean_tie * abs(threshold) - luma_tie, luma(c.rgb))), c.a);
}
