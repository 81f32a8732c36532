/// Blurs by taking the mean of a square.
/// Channelwise. GPUImage: GPUImageBoxBlurFilter.
/// Input: source. The picture.
/// Graph: color_window=mean:size=$size:spacing=$spacing:repeat=$blur_passes

#include "blur.glsl"

uniform float blur_radius_in_pixels = 4.0;  /// Pixels on each side, rounded to an even number.
                                            /// Range: 0 to 24. Limits: 0 to 3000.
uniform float texel_spacing_multiplier = 1.0;  /// Pixels between taps. Range: 0 to 4.
uniform float blur_radius_as_fraction_of_image_width = 0.0;  /// Gives the radius, if above 0.
                                                             /// Range: 0 to 0.1.
uniform float blur_radius_as_fraction_of_image_height = 0.0;  /// The same, if that of the width is
                                                              /// 0. Range: 0 to 0.1.
uniform int blur_passes = 0;  /// How many times to blur; 0 counts as 1.
                              /// Range: 0 to 4. Limits: 0 to 64. Structural.

#include "axis_spacings.glsl"

ivec2 size;
vec2 spacing;

void setup() {
    vec2 fractions =
        vec2(blur_radius_as_fraction_of_image_width, blur_radius_as_fraction_of_image_height);
    float even = 2.0 * floor(0.5 * blur_size(blur_radius_in_pixels, fractions) + 0.5);
    pxw_require(even <= max_blur_radius);  /// The fraction gives a radius of over 3000 pixels.
    size = ivec2(2 * int(min(even, max_blur_radius)) + 1);
    spacing =
        vec2(spacing_across(texel_spacing_multiplier), spacing_down(texel_spacing_multiplier));
}
