/// Multiplies red, green, blue and alpha by a matrix.
/// GPUImage: GPUImageColorMatrixFilter.

uniform mat4 color_matrix = mat4(1.0);  /// By rows; the first gives red. Range: -2 to 2.
uniform float intensity = 1.0;          /// 0 changes nothing. Range: 0 to 1.

vec4 apply(vec4 c) {
    return (mat4(1.0 - intensity) + color_matrix * intensity) * c;
}
