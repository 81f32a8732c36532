/// Magnifies or shrinks a round patch, most in the middle and not at all from the radius outwards.
/// Alpha: any. GPUImage: GPUImageBulgeDistortionFilter.

#include "aspect.glsl"

uniform sampler2D source;  /// The picture.

uniform vec2 center = vec2(0.5);  /// As fractions of the width and height. Range: 0 to 1.
                                  /// Control: point.
uniform float radius = 0.25;      /// As a fraction of the width. Range: 0 to 1.
uniform float scale = 0.5;        /// Above 0 magnifies, and below 0 shrinks. Range: -1 to 1.

vec4 apply() {
    vec2 away = pxw_uv - center;
    float depth = radius - length(in_widths(away));
    if (depth <= 0.0) {
        return texelFetch(source, pxw_pixel, 0);
    }
    float gain = 1.0 - scale * (depth / radius);
    return texture(source, center + away * (gain * gain));
}
