/// Shows the second derivative of each channel, with black for 0. Only floats keep negative values.

#include "convolution.glsl"

uniform sampler2D source;  /// The picture.

uniform bool small;         /// Uses the four nearest pixels. False or unset, it uses the four
                            /// diagonal ones, at twice the weight. Structural.
uniform bool small_is_set;  /// Structural.

vec4 apply() {
    vec3 response = small_is_set && small ? four_differences(source, pxw_pixel, ivec2(1, 0))
                                          : 2.0 * four_differences(source, pxw_pixel, ivec2(1, 1));
    return vec4(response, texelFetch(source, pxw_pixel, 0).a);
}
