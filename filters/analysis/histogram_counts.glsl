/// Counts every pixel, clear ones too, by the byte in each of its channels as stored. The picture
/// is 256x1 counts, with one channel if the input has one and otherwise four.
/// Input: source. The picture.
/// Result: vec4[256] histogram_counts. The counts, exact at any size. Grey's are in r, g and b.
/// Graph: [0]count_bins=stored_channels[out:1];[out:1]self[out:0]
/// Data.

#include "bins.glsl"

uniform sampler2D counts;  /// Table.

ivec2 output_size() {
    return ivec2(bin_count, 1);
}

int output_format() {
    return is_one_channel_input() ? (PXW_COUNTS & ~PXW_CHANNELS_MASK) | PXW_GRAY : PXW_COUNTS;
}

vec4 apply() {
    return texelFetch(counts, pxw_pixel, 0);
}
