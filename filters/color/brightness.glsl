/// Adds a constant to each channel.
/// GPUImage: GPUImageBrightnessFilter.

uniform float brightness = 0.0;  /// 0 changes nothing. Range: -1 to 1.

vec4 apply(vec4 c) {
    return vec4(c.rgb + brightness, c.a);
}
