/// What directional_non_maximum_suppression does, with taps that neighbouring pixels can share.
/// Internal. Alpha: any.

#include "smooth_step.glsl"
#include "tagged_gradient.glsl"
#include "whole_neighbors.glsl"

uniform sampler2D source;  /// From `canny_gradient`.

uniform float upper_threshold = 0.4;
uniform float lower_threshold = 0.1;

int output_format() {
    return PXW_GRAY | PXW_F32;
}

vec4 apply() {
    // The two sides of a clean step tie, and rounding in the blur must not choose between them.
    const float tie = 4e-6;
    mat3 m = nearest_reds(source, pxw_pixel);
    uint axis = floatBitsToUint(m[1][1]) & axis_bits;
    float rival = axis == across_axis ? max(m[0][1], m[2][1]) : 0.0;
    rival = axis == down_axis ? max(m[1][0], m[1][2]) : rival;
    rival = axis == falling_axis ? max(m[0][0], m[2][2]) : rival;
    rival = axis == rising_axis ? max(m[0][2], m[2][0]) : rival;
    float confidence = smooth_step(lower_threshold, upper_threshold, m[1][1]);
    return vec4(vec3(m[1][1] + tie >= rival ? confidence : 0.0), 1.0);
}
