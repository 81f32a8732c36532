/// Makes a cartoon: flat colours with black outlines.
/// Alpha: premultiplied. GPUImage: GPUImageToonFilter.

uniform sampler2D source;  /// The picture.

uniform float threshold = 0.2;             /// The least Sobel gradient that is outlined.
                                           /// Range: 0 to 1.
uniform float quantization_levels = 10.0;  /// Steps from black to white in each channel.
                                           /// Range: 1 to 32. Limits: 0.001 to inf.

#include "gradient.glsl"

vec4 apply() {
    mat3 values = pxw_gpuimage ? red_around(source, pxw_pixel) : luma_around(source, pxw_pixel);
    vec4 c = texelFetch(source, pxw_pixel, 0);
    float coverage = pxw_input_alpha == PXW_ALPHA_RAW ? 1.0 : max(c.a, 1e-6);
    // The allowance sends a colour halfway between two steps upwards, however it was rounded.
    vec3 steps = floor(c.rgb * (quantization_levels / coverage) + 0.50001);
    bool is_outline = is_steep(sobel(values), 1.0, threshold);
    return vec4(is_outline ? vec3(0.0) : steps * (coverage / quantization_levels), c.a);
}
