/// Blurs along the lines through a point, with nine taps that spread with distance from it.
/// Alpha: premultiplied. Channelwise. GPUImage: GPUImageZoomBlurFilter.

#include "nine_taps.glsl"

uniform sampler2D source;  /// The picture. Taps: 33.

uniform float blur_size = 1.0;         /// The step between taps, as a percentage of the distance to
                                       /// the point. Range: 0 to 5.
uniform vec2 blur_center = vec2(0.5);  /// The point. Range: 0 to 1. Control: point.

vec4 apply() {
    vec2 stride = (blur_center - pxw_uv) * (0.01 * blur_size);
    vec4 sum = nine_tap_weights[0] * texelFetch(source, pxw_pixel, 0);
    for (int i = 1; i <= 4; ++i) {
        vec2 away = float(i) * stride;
        sum += nine_tap_weights[i] *
               (texture(source, pxw_uv + away) + texture(source, pxw_uv - away));
    }
    return sum;
}
