/// Doubles the width of the columns, and the height of the rows, near a point. Those a quarter of
/// the picture away stay in place.
/// Alpha: any. GPUImage: GPUImageStretchDistortionFilter.

uniform sampler2D source;  /// The picture.

uniform vec2 center = vec2(0.5);  /// As fractions of the width and height. Range: 0 to 1.
                                  /// Control: point.

vec4 apply() {
    vec2 away = pxw_uv - center;
    return texture(source, center + away * (0.5 + 0.5 * smoothstep(0.125, 0.25, abs(away))));
}
