/// Blurs the red channel with a Gaussian, and shows it as grey. At a deviation of 0 it copies.
/// Alpha: any. GPUImage: GPUImageSingleComponentGaussianBlurFilter.
/// Input: source. The picture.
/// Graph: gaussian_blur=$blur_radius_in_pixels:$texel_spacing_multiplier:
/// Graph: $blur_radius_as_fraction_of_image_width:$blur_radius_as_fraction_of_image_height:
/// Graph: $blur_passes:$vertical_texel_spacing:$horizontal_texel_spacing,self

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

vec4 apply(vec4 c) {
    vec2 fractions =
        vec2(blur_radius_as_fraction_of_image_width, blur_radius_as_fraction_of_image_height);
    bool is_copy = blur_size(blur_radius_in_pixels, fractions) < 0.5;
    return is_copy ? c : vec4(c.rrr, pxw_gpuimage ? 1.0 : c.a);
}
