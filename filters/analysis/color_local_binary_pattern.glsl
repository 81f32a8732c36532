/// Gives the local_binary_pattern of each colour channel.
/// Alpha: premultiplied. GPUImage: GPUImageColorLocalBinaryPatternFilter.

uniform sampler2D source;  /// The picture.

#include "binary_pattern.glsl"
#include "drawing.glsl"
#include "neighbors.glsl"

vec4 apply() {
    vec3 codes;
    for (int channel = 0; channel < 3; ++channel) {
        codes[channel] = binary_pattern(channel_around(source, pxw_pixel, channel));
    }
    return vec4(pxw_gpuimage ? codes.rbg : codes, 1.0) * kept_alpha(source, pxw_pixel);
}
