/// Fills a picture with one colour.
/// GPUImage: GPUImageSolidColorGenerator.
/// Input: source. Gives the size, if output_size is unset, and perhaps the alpha. Optional.

uniform vec4 color = vec4(0.0, 0.0, 0.5, 1.0);  /// With straight alpha. Range: 0 to 1.
                                                /// Control: color.
uniform bool use_existing_alpha = false;  /// Takes alpha from the input, if there is one.
                                          /// Structural.

#include "canvas.glsl"

vec4 apply(vec4 source) {
    bool keeps_alpha = use_existing_alpha && !pxw_gpuimage && pxw_input_size.x > 0;
    return vec4(color.rgb, keeps_alpha ? source.a : color.a);
}
