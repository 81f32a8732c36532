/// Blurs everything but a circle.
/// Alpha: premultiplied. Channelwise. GPUImage: GPUImageGaussianSelectiveBlurFilter.
/// Input: source. The picture.
/// Graph: [0]inner_gaussian_blur=$blur_radius_in_pixels[soft];
/// Graph: [0][soft]self

#include "aspect.glsl"
#include "smooth_step.glsl"

uniform float blur_radius_in_pixels = 5.0;      /// As in gaussian_blur.
                                                /// Range: 0 to 24. Limits: 0 to 1000.
uniform float exclude_circle_radius = 0.1875;   /// Where the blur is complete, as a fraction of the
                                                /// width. Range: 0 to 1.
uniform vec2 exclude_circle_point = vec2(0.5);  /// The circle's centre, in widths on both axes,
                                                /// with 0.5 at the picture's middle. Range: 0 to 1.
                                                /// Control: point_in_widths.
uniform float exclude_blur_size = 0.09375;      /// How far inside the circle the blur begins.
                                                /// Range: 0 to 0.5.
uniform float aspect_ratio;                     /// Multiplies distances down. Unset, it is the
                                                /// height over the width. Range: 0.25 to 4.
uniform bool aspect_ratio_is_set;

vec4 apply(vec4 sharp, vec4 soft) {
    vec2 size = vec2(pxw_gpuimage ? pxw_size.yx : pxw_size);
    vec2 scale = vec2(1.0, aspect_ratio_is_set ? aspect_ratio : size.y / size.x);
    float away = length(pxw_uv * scale + (0.5 - 0.5 * scale - exclude_circle_point));
    float start = exclude_circle_radius - exclude_blur_size;
    return mix(sharp, soft, smooth_step(start, exclude_circle_radius, away + position_tie));
}
