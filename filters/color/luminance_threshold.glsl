/// Makes each pixel white or black by its luminance.
/// GPUImage: GPUImageLuminanceThresholdFilter.

#include "luma.glsl"

uniform float threshold = 0.5;  /// The lowest luminance that becomes white. Range: 0 to 1.

vec4 apply(vec4 c) {
    return vec4(vec3(step(threshold - luma_tie, luma(c.rgb))), c.a);
}
