/// Pulls the picture towards a point, most in the middle and not at all from the radius outwards.
/// Alpha: any. GPUImage: GPUImagePinchDistortionFilter.

#include "aspect.glsl"

uniform sampler2D source;  /// The picture.

uniform vec2 center = vec2(0.5);  /// As fractions of the width and height. Range: 0 to 1.
                                  /// Control: point.
uniform float radius = 1.0;       /// As a fraction of the width. Range: 0 to 2.
uniform float scale = 0.5;        /// Above 0 pulls, and below 0 pushes. Range: -2 to 2.

vec4 apply() {
    vec2 away = pxw_uv - center;
    float reach = length(pxw_gpuimage ? widths_from(center, pxw_uv) : in_widths(away));
    if (reach >= radius) {
        return texelFetch(source, pxw_pixel, 0);
    }
    float depth = 1.0 - reach / (pxw_gpuimage ? 0.5 : radius);
    return texture(source, pxw_uv + away * (scale * depth));
}
