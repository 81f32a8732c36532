/// Turns the picture of histogram_counts into a table that equalises: 256x1 floats, each the share
/// of pixels at or below that level, channel by channel.
/// Data. Channelwise.

uniform sampler2D counts;  /// The 256x1 counts. Table.

uniform int total = 0;  /// The number of pixels, or 0 for the sum of the counts.
                        /// Range: 0 to 8294400. Limits: 0 to inf.

#include "running_counts.glsl"

void setup() {
    pxw_require(pxw_input_size == ivec2(bin_count, 1));  /// It needs the 256x1 of histogram_counts.
}

vec4 apply() {
    vec4 part, whole;
    add_bins(0, pxw_pixel.x, any_count, part, whole);
    return share_of(part, total > 0 ? vec4(total) : whole);
}
