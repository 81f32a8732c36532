/// Makes a cartoon of a blurred copy, so that noise is not outlined.
/// GPUImage: GPUImageSmoothToonFilter.
/// Input: source. The picture.
/// Graph: gaussian_blur=$blur_radius_in_pixels,
/// Graph: toon=$threshold:$quantization_levels:$texel_width:$texel_height

uniform float blur_radius_in_pixels = 2.0;  /// As in gaussian_blur.
                                            /// Range: 0 to 8. Limits: 0 to 1000.
uniform float threshold = 0.2;              /// As in toon. Range: 0 to 1.
uniform float quantization_levels = 10.0;   /// As in toon. Range: 1 to 32. Limits: 0.001 to inf.

#include "neighbors.glsl"
