/// The tables of the equalisations, with a row for each colour. One channel is the quickest to look
/// up. A last column holds the number of pixels that were counted.
/// Internal. Data.

uniform sampler2D counts;  /// The result of count_bins. Table.

uniform bool keeps_black = false;  /// The first bin's count lifts no level, as in GPUImage.
                                   /// Structural.

#include "running_counts.glsl"

ivec2 output_size() {
    return ivec2(bin_count + 1, 3);
}

int output_format() {
    return PXW_GRAY | PXW_F32;
}

vec4 apply() {
    bool is_in_bytes = pxw_gpuimage && keeps_black;
    vec4 part, whole;
    add_bins(int(keeps_black), pxw_pixel.x, is_in_bytes ? 255.0 : any_count, part, whole);
    vec4 level = is_in_bytes ? vec4(255 * ivec4(part) / max(ivec4(whole), 1)) / 255.0
                             : share_of(part, whole);
    return vec4((pxw_pixel.x == bin_count ? whole : level)[pxw_pixel.y]);
}
