/// A histogram as 256x2 data: as much of each count as a float holds, and under it the rest.
/// Luminance and grey go to red, green and blue alike. Only `stored_channels` counts clear pixels.
/// Internal.
/// Input: source. The picture.
/// Graph: count_bin_replicas=$counted:$one_in,add_bin_replicas=$counted

#include "bin_quantity.glsl"

uniform int one_in = 1;  /// One pixel in this many is counted. Limits: 1 to inf.

int counted;

void setup() {
    bool is_of_all = quantity == of_rgb || quantity == of_stored_channels;
    counted = is_of_all && is_one_channel_input() ? of_gray : quantity;
}
