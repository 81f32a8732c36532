/// Multiplies each channel by a power of two.
/// GPUImage: GPUImageExposureFilter.

uniform float exposure = 0.0;  /// In stops: 1 doubles. Range: -10 to 10. Limits: -127 to 127.

vec4 apply(vec4 c) {
    return vec4(c.rgb * exp2(exposure), c.a);
}
