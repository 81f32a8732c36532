/// Removes specks: each colour channel takes its median over 3x3 pixels. Alpha is kept.
/// Channelwise. GPUImage: GPUImageMedianFilter.

#include "median_network.glsl"
#include "neighbors.glsl"

uniform sampler2D source;  /// The picture.

vec4 apply() {
    vec4 own = texelFetch(source, pxw_pixel, 0);
    Square squares[3];
    for (int i = 0; i < 9; ++i) {
        vec4 c = neighbor(source, pxw_pixel, ivec2(i % 3, i / 3) - 1);
        // A clear neighbour has no colour to give.
        c = c.a > 0.0 || pxw_input_alpha == PXW_ALPHA_RAW ? c : own;
        for (int channel = 0; channel < 3; ++channel) {
            squares[channel].at[i / 3 * pitch + i % 3] = c[channel];
        }
    }
    return vec4(median_of(squares[0], 3), median_of(squares[1], 3), median_of(squares[2], 3),
                pxw_gpuimage ? 1.0 : own.a);
}
