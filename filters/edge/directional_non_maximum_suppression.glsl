/// Thins edges to the pixels whose gradient is at least that of both neighbours along it. They are
/// grey between the two thresholds, and white above.
/// Alpha: premultiplied. GPUImage: GPUImageDirectionalNonMaximumSuppressionFilter.

uniform sampler2D source;  /// A map from directional_sobel_edge_detection.

uniform float upper_threshold = 0.5;  /// The gradient that becomes white. Range: 0 to 1.
uniform float lower_threshold = 0.1;  /// The gradient that becomes black. Range: 0 to 1.

#include "drawing.glsl"
#include "neighbors.glsl"
#include "smooth_step.glsl"

// GPUImage does not round the direction, so an 8-bit 0.5 leans by 1/255 of a step.
float size_towards(ivec2 pixel, vec2 direction) {
    if (!pxw_gpuimage) return neighbor(source, pixel, ivec2(round(direction))).r;
    return neighbor_between(source, pixel, direction).r;
}

vec4 apply() {
    vec4 c = texelFetch(source, pxw_pixel, 0);
    vec2 direction = clamp(2.0 * c.gb - 1.0, -1.0, 1.0);
    float rival = max(size_towards(pxw_pixel, direction), size_towards(pxw_pixel, -direction));
    float edge = reaches(c.r, rival) ? smooth_step(lower_threshold, upper_threshold, c.r) : 0.0;
    return drawn_grey(edge, kept_alpha(source, pxw_pixel));
}
