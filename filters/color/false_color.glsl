/// Maps luminance to a gradient between two colours, whose alphas are unused.
/// GPUImage: GPUImageFalseColorFilter.

#include "luma.glsl"

uniform vec4 first_color = vec4(0.0, 0.0, 0.5, 1.0);   /// What black becomes. Range: 0 to 1.
                                                       /// Control: color.
uniform vec4 second_color = vec4(1.0, 0.0, 0.0, 1.0);  /// What white becomes. Range: 0 to 1.
                                                       /// Control: color.

vec4 apply(vec4 c) {
    return vec4(first_color.rgb + (second_color.rgb - first_color.rgb) * luma(c.rgb), c.a);
}
