/// Keeps the pixels whose red is the peak of the 3x3 pixels round them, and makes the rest black.
/// The top row and the left column never hold a peak.
/// Alpha: premultiplied. GPUImage: GPUImageNonMaximumSuppressionFilter.

uniform sampler2D source;  /// The picture.

#include "drawing.glsl"
#include "neighbors.glsl"
#include "peak.glsl"

vec4 apply() {
    vec3 color = texelFetch(source, pxw_pixel, 0).rgb;
    bool stays = is_peak(red_around(source, pxw_pixel));
    return vec4(stays ? color : vec3(0.0), kept_alpha(source, pxw_pixel));
}
