/// Rotates hue and scales saturation, both at constant luminance, and then scales brightness.
/// GPUImage: GPUImageHSBFilter.

uniform float hue = 0.0;         /// In degrees; red moves towards yellow. Range: -360 to 360.
uniform float saturation = 1.0;  /// 0 gives grey. Range: 0 to 2.
uniform float brightness = 1.0;  /// A factor. Range: 0 to 2.
uniform float intensity = 1.0;   /// 0 changes nothing. Range: 0 to 1.

const mat3 to_grey = mat3(vec3(0.3), vec3(0.59), vec3(0.11));
// The cross product with the grey axis.
const mat3 quarter_turn = mat3(0.0, 1.0, -1.0, -1.0, 0.0, 1.0, 1.0, -1.0, 0.0) / sqrt(3.0);

vec4 apply(vec4 c) {
    float angle = radians(mod(hue, 360.0));
    mat3 turn = (mat3(1.0) - to_grey) * (mat3(cos(angle)) + quarter_turn * sin(angle));
    mat3 adjust = (to_grey + turn * saturation) * brightness;
    return vec4((mat3(1.0 - intensity) + adjust * intensity) * c.rgb, c.a);
}
