/// Counts the pixels at each of 256 levels, leaving out clear ones. The picture is 256x3 floats,
/// black but for the counts in its middle row, which histogram_generator draws.
/// GPUImage: GPUImageHistogramFilter.
/// Input: source. The picture.
/// Result: vec3[256] histogram. The counts of red, green and blue, or of luminance in all three.
/// Graph: [0]count_bins=$histogram_type:$downsampling_factor[out:1];[out:1]self[out:0]
/// Data.

#include "histogram_parameters.glsl"

uniform sampler2D counts;  /// Table.

uniform int full_count = 255;  /// The count that the picture shows as 1, or 0 for the greatest.
                               /// Range: 0 to 10000. Limits: 0 to inf.

ivec2 output_size() {
    return ivec2(bin_count, 3);
}

float greatest_count() {
    vec3 greatest = vec3(1.0);
    for (int bin = 0; bin < bin_count; ++bin) {
        greatest = max(greatest, texelFetch(counts, ivec2(bin, 0), 0).rgb);
    }
    return max(greatest.r, max(greatest.g, greatest.b));
}

vec4 apply() {
    float full = float(full_count);
    if (full_count == 0) full = greatest_count();
    vec3 heights = texelFetch(counts, ivec2(pxw_pixel.x, 0), 0).rgb / full;
    return vec4(pxw_pixel.y != 1 ? vec3(0.0) : pxw_gpuimage ? min(heights, 1.0) : heights, 1.0);
}
