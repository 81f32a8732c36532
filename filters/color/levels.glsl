/// Stretches an input range over an output range, with a gamma curve between them. Each parameter
/// has a red, a green and a blue value.
/// GPUImage: GPUImageLevelsFilter.

#include "gpuimage.glsl"

uniform vec3 min_ = vec3(0.0);     /// The input's black point. Range: 0 to 1.
uniform vec3 gamma = vec3(1.0);    /// Above 1 lightens. Range: 0 to 4. Limits: 0 to inf.
uniform vec3 max_ = vec3(1.0);     /// The input's white point. Range: 0 to 1.
uniform vec3 min_out = vec3(0.0);  /// What the black point becomes. Range: 0 to 1.
uniform vec3 max_out = vec3(1.0);  /// What the white point becomes. Range: 0 to 1.

// Over the rounding error of a level, so that an input equal to an end point counts as on it.
const float tie = 1.5e-7;

vec4 apply(vec4 c) {
    // A white point that is not above the black one gives a step.
    vec3 t = clamp((c.rgb - min_) / max(max_ - min_, 1e-20), 0.0, 1.0);
    t = mix(pow(t, 1.0 / max(gamma, 1e-20)), vec3(1.0), greaterThan(c.rgb, max_ - tie));
    t = mix(t, vec3(0.0), lessThan(c.rgb, min_ + tie));
    bvec3 is_negative = greaterThan(min(c.rgb - min_, min_ - max_), vec3(tie));
    return zero_in_gpuimage(vec4(mix(min_out, max_out, t), c.a), bvec4(is_negative, false));
}
