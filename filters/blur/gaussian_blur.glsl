/// Blurs with a Gaussian.
/// GPUImage: GPUImageGaussianBlurFilter.
/// Input: source. The picture.
/// Graph: [0]separable=radius=$radius:weights=$weights:spacing=$spacing:as_gpuimage=true:
/// Graph:     repeat=$blur_passes

#include "blur.glsl"

uniform float blur_radius_in_pixels = 2.0;  /// The standard deviation, rounded to a whole number.
                                            /// Range: 0 to 24. Limits: 0 to 1000.
uniform float texel_spacing_multiplier = 1.0;  /// Pixels between taps. Range: 0 to 4.
uniform float blur_radius_as_fraction_of_image_width = 0.0;  /// Gives the radius, if above 0.
                                                             /// Range: 0 to 0.1.
uniform float blur_radius_as_fraction_of_image_height = 0.0;  /// The same, if that of the width is
                                                              /// 0. Range: 0 to 0.1.
uniform int blur_passes = 0;  /// How many times to blur; 0 counts as 1.
                              /// Range: 0 to 4. Limits: 0 to 64. Structural.

#include "axis_spacings.glsl"

vec2 spacing;

void setup() {
    vec2 fractions =
        vec2(blur_radius_as_fraction_of_image_width, blur_radius_as_fraction_of_image_height);
    float deviation = floor(blur_size(blur_radius_in_pixels, fractions) + 0.5);
    pxw_require(deviation <= 1000.0);  /// The fraction gives a deviation of over 1000 pixels.
    radius = gaussian_radius(deviation);
    fill_gaussian_weights(deviation);
    spacing =
        vec2(spacing_across(texel_spacing_multiplier), spacing_down(texel_spacing_multiplier));
}
