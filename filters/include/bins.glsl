// The 256 bins of a histogram. The first five things that can be counted are GPUImage's.

#include "luma.glsl"
#include "one_channel.glsl"

const int bin_count = 256;

const int of_red = 0;
const int of_green = 1;
const int of_blue = 2;
const int of_rgb = 3;
const int of_luminance = 4;
const int of_rounded_luminance = 5;
const int of_stored_channels = 6;
const int of_gray = 7;

ivec4 nearest_bins(vec4 c) {
    return ivec4(clamp(c, 0.0, 1.0) * 255.0 + 0.5);
}

int nearest_luminance_bin(vec3 c) {
    return nearest_bins(vec4(luma(c) + luma_tie)).x;
}

// How many histograms a quantity has.
int histograms_of(int quantity) {
    return quantity == of_stored_channels ? 4 : quantity == of_rgb ? 3 : 1;
}
