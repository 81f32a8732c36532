/// Replaces each colour with a weighted sum of the 3x3 pixels round it. Alpha is kept.
/// GPUImage: GPUImage3x3ConvolutionFilter.

uniform sampler2D source;  /// The picture.

uniform mat3 convolution_kernel = mat3(0, 0, 0, 0, 1, 0, 0, 0, 0);  /// The weights, by rows from
    /// the top. They are neither flipped nor normalised. Range: -4 to 4.

#include "kernel_3x3.glsl"

vec4 apply() {
    return convolved(source, pxw_pixel, convolution_kernel);
}
