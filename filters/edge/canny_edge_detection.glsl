/// Finds edges as thin white lines on black, by Canny's method. A faint edge is kept if it touches
/// a firm one, but is not traced further.
/// Alpha: premultiplied.
/// Input: source. The picture.
/// Graph: [0]luma_plane,
/// Graph: gaussian_blur=$blur_radius_in_pixels:$blur_texel_spacing_multiplier,gpuimage_store,
/// Graph: directional_sobel_edge_detection=$texel_width:$texel_height,gpuimage_store,
/// Graph: directional_non_maximum_suppression=$upper_threshold:$lower_threshold,gpuimage_store,
/// Graph: weak_pixel_inclusion[edges];[0][edges]self

uniform float blur_radius_in_pixels = 2.0;          /// As in gaussian_blur.
                                                    /// Range: 0 to 8. Limits: 0 to 1000.
uniform float blur_texel_spacing_multiplier = 1.0;  /// Pixels between its taps. Range: 0 to 4.
uniform float upper_threshold = 0.4;                /// The gradient of a firm edge. Range: 0 to 1.
uniform float lower_threshold = 0.1;                /// That of the faintest. Range: 0 to 1.

#include "drawing.glsl"
#include "neighbors.glsl"

vec4 apply(vec4 c, vec4 edges) {
    return drawn_grey(edges.r, pxw_gpuimage ? 1.0 : c.a);
}
