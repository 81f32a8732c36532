/// The tables of histogram_equalization, with a row for each colour. A pixel holds its entry and
/// the next, in two bytes each, so that interpolation takes one read. A last column is not 0 if
/// anything was counted.
/// Internal. Data.

uniform sampler2D counts;  /// The result of count_bins. Table.

#include "running_counts.glsl"

ivec2 output_size() {
    return ivec2(bin_count + 1, 3);
}

int output_format() {
    return PXW_RGBA8;
}

vec4 apply() {
    float most = pxw_gpuimage ? 255.0 : any_count;
    vec4 parts, wholes;
    add_bins(1, pxw_pixel.x, most, parts, wholes);
    float whole = wholes[pxw_pixel.y];
    if (pxw_pixel.x == bin_count || whole == 0.0) return vec4(whole);
    float next = min(texelFetch(counts, ivec2(pxw_pixel.x + 1, 0), 0)[pxw_pixel.y], most);
    vec2 sums = min(parts[pxw_pixel.y] + vec2(0.0, next), whole);
    ivec2 entries = pxw_gpuimage ? 257 * (255 * ivec2(sums) / int(whole))
                                 : ivec2(65535.0 * (sums / whole) + 0.5);
    return vec4(entries >> 8, entries & 255) / 255.0;
}
