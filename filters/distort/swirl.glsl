/// Twists the picture round a point, most in the middle and not at all from the radius outwards.
/// Alpha: any. GPUImage: GPUImageSwirlFilter.

uniform sampler2D source;  /// The picture.

uniform vec2 center = vec2(0.5);  /// As fractions of the width and height. Range: 0 to 1.
                                  /// Control: point.
uniform float radius = 0.5;       /// In the same units. Range: 0 to 1.
uniform float angle = 1.0;        /// The twist in the middle, in units of 8 radians.
                                  /// Range: 0 to 2.

vec4 apply() {
    vec2 away = pxw_uv - center;
    if (length(away) >= radius) {
        return texelFetch(source, pxw_pixel, 0);
    }
    float depth = 1.0 - length(away) / radius;
    float twist = (8.0 * angle) * depth * depth;
    return texture(source, center + away * cos(twist) + vec2(-away.y, away.x) * sin(twist));
}
