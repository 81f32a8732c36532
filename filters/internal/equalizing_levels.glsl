/// The table of luma_equalization: histogram_lut in one channel, which is the quickest to look up.
/// Internal. Data.

uniform sampler2D counts;  /// The result of count_bins. Table.

#include "running_counts.glsl"

ivec2 output_size() {
    return ivec2(bin_count, 1);
}

int output_format() {
    return PXW_GRAY | PXW_F32;
}

vec4 apply() {
    vec4 part, whole;
    add_bins(0, pxw_pixel.x, any_count, part, whole);
    return share_of(part, whole).rrrr;
}
