/// Blurs above and below a level band, so that a scene looks like a miniature.
/// Alpha: premultiplied. Channelwise. GPUImage: GPUImageTiltShiftFilter.
/// Input: source. The picture.
/// Graph: [0]inner_gaussian_blur=$blur_radius_in_pixels[soft];
/// Graph: [0][soft]self

#include "aspect.glsl"
#include "smooth_step.glsl"

uniform float blur_radius_in_pixels = 7.0;  /// As in gaussian_blur.
                                            /// Range: 0 to 24. Limits: 0 to 1000.
uniform float top_focus_level = 0.4;        /// The top of the sharp band, as a fraction of the
                                            /// height. Range: 0 to 1.
uniform float bottom_focus_level = 0.6;     /// Its bottom. Range: 0 to 1.
uniform float focus_fall_off_rate = 0.2;    /// How far from the band the blur is complete.
                                            /// Range: 0 to 0.5.

vec4 apply(vec4 sharp, vec4 soft) {
    float v = pxw_uv.y + position_tie;
    float above = 1.0 - smooth_step(top_focus_level - focus_fall_off_rate, top_focus_level, v);
    float below = smooth_step(bottom_focus_level, bottom_focus_level + focus_fall_off_rate, v);
    return mix(sharp, soft, above + below);
}
