/// Multiplies each channel by its own factor.
/// GPUImage: GPUImageRGBFilter.

uniform float red = 1.0;    /// The factor for red. Range: 0 to 4.
uniform float green = 1.0;  /// The factor for green. Range: 0 to 4.
uniform float blue = 1.0;   /// The factor for blue. Range: 0 to 4.

vec4 apply(vec4 c) {
    return vec4(c.rgb * vec3(red, green, blue), c.a);
}
