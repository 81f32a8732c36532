/// Raises each channel to a power. Negative values count as 0.
/// GPUImage: GPUImageGammaFilter.

#include "gpuimage.glsl"

uniform float gamma = 1.0;  /// The exponent: above 1 darkens. Range: 0 to 3.

vec4 apply(vec4 c) {
    // pow is undefined for 0 to a power that is not positive.
    float least = gamma > 0.0 ? 0.0 : 1e-30;
    vec4 raised = vec4(pow(max(c.rgb, least), vec3(gamma)), c.a);
    return zero_in_gpuimage(raised, equal(c, vec4(0.0)));
}
