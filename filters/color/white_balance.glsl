/// Makes the picture warmer or cooler, and greener or more magenta.
/// GPUImage: GPUImageWhiteBalanceFilter.

#include "overlay.glsl"

uniform float temperature = 5000.0;  /// 5000 changes nothing; more is warmer. Range: 4000 to 7000.
uniform float tint = 0.0;            /// Below 0 is greener. Range: -200 to 200.

// The end of the Q axis of YIQ, along which tint moves colours.
const float q_limit = 0.5226;

vec4 apply(vec4 c) {
    vec3 to_q = pxw_gpuimage ? vec3(0.114, -0.322, 0.311) : vec3(0.212, -0.523, 0.311);
    vec3 q_axis = pxw_gpuimage ? vec3(1.0, -1.105, 1.702) : vec3(0.621, -0.647, 1.702);
    float shift = tint * (q_limit / 1000.0);
    // The part of the shift that fits before the end of the axis.
    float per_shift = 1.0 / max(abs(shift), 1e-9);
    float fit = clamp(q_limit * per_shift - dot(c.rgb, to_q * (sign(shift) * per_shift)), 0.0, 1.0);
    vec3 tinted = c.rgb + (q_axis * shift) * fit;

    float warmth = (temperature - 5000.0) * (temperature < 5000.0 ? 0.0004 : 0.00006);
    return vec4(overlay(tinted, vec3(0.93, 0.54, 0.0), warmth), c.a);
}
