/// One pixel that holds a statistic of each channel, as it arrives, over the whole picture.
/// `mean_color` is straight colour, in which a pixel counts as much as its alpha, unless raw.
/// Internal. Data. Channelwise.
/// Input: source. The picture.
/// Graph: reduce_pass=$statistic:is_first=true,
/// Graph: reduce_pass=$statistic:passes_left=3,
/// Graph: reduce_pass=$statistic:passes_left=2,
/// Graph: reduce_pass=$statistic:passes_left=1,self

#include "one_channel.glsl"
#include "reduction.glsl"

float pixel_count;
bool is_weighted;

void setup() {
    pixel_count = float(pxw_input_size.x) * float(pxw_input_size.y);
    // The passes keep one channel as one, with no total of alpha.
    bool has_alpha = !is_one_channel_input();
    is_weighted = statistic == mean_color && has_alpha && pxw_input_alpha != PXW_ALPHA_RAW;
}

vec4 apply(vec4 total) {
    if (statistic != mean && statistic != mean_color) return total;
    float weight = is_weighted ? total.a : pixel_count;
    return vec4(weight > 0.0 ? total.rgb / weight : vec3(0.0), total.a / pixel_count);
}
