/// Finds edges as thin white lines on black, by Canny's method. A faint edge is kept if it touches
/// a firm one, but is not traced further.
/// Alpha: premultiplied. GPUImage: GPUImageCannyEdgeDetectionFilter.
/// Input: source. The picture.
/// Graph: [0]luma_plane,gaussian_blur=$blur_radius_in_pixels:$blur_texel_spacing_multiplier,
/// Graph: gpuimage_canny=$upper_threshold:$lower_threshold:$texel_width:$texel_height:
/// Graph: enable=$is_rounded,canny_gradient=$texel_width:$texel_height:enable=$is_exact,
/// Graph: canny_ridge=$upper_threshold:$lower_threshold:enable=$is_exact[ridges];
/// Graph: [0][ridges]self

uniform sampler2D ridges;  /// Thinned edges. Table.

uniform float blur_radius_in_pixels = 2.0;          /// As in gaussian_blur.
                                                    /// Range: 0 to 8. Limits: 0 to 1000.
uniform float blur_texel_spacing_multiplier = 1.0;  /// Pixels between its taps. Range: 0 to 4.
uniform float upper_threshold = 0.4;                /// The gradient of a firm edge. Range: 0 to 1.
uniform float lower_threshold = 0.1;                /// That of the faintest. Range: 0 to 1.

#include "drawing.glsl"
#include "neighbors.glsl"
#include "ridge.glsl"
#include "whole_neighbors.glsl"

bool is_rounded, is_exact;

void setup() {
    is_rounded = pxw_gpuimage;
    is_exact = !pxw_gpuimage;
}

vec4 apply(vec4 c) {
    bool is_edge = is_supported(nearest_reds(ridges, pxw_pixel));
    return drawn_grey(float(is_edge), pxw_gpuimage ? 1.0 : c.a);
}
