/// Multiplies alpha by a factor.
/// GPUImage: GPUImageOpacityFilter.

uniform float opacity = 1.0;  /// 0 makes the picture clear. Range: 0 to 1.

vec4 apply(vec4 c) {
    return vec4(c.rgb, clamp(c.a * opacity, 0.0, 1.0));
}
