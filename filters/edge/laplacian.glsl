/// Shows the second derivative of each channel, with mid-grey for 0.
/// GPUImage: GPUImageLaplacianFilter.

uniform sampler2D source;  /// The picture.

uniform mat3 convolution_kernel = mat3(0.5, 1, 0.5, 1, -6, 1, 0.5, 1, 0.5);  /// The weights, as in
    /// convolution_3x3. Range: -8 to 8.

#include "kernel_3x3.glsl"

vec4 apply() {
    vec4 c = convolved(source, pxw_pixel, convolution_kernel);
    return vec4(c.rgb + 0.5, c.a);
}
