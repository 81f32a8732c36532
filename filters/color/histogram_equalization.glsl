/// Spreads the levels so that each is about as common as any other. Clear pixels are not counted.
/// GPUImage: GPUImageHistogramEqualizationFilter.
/// Input: source. The picture.
/// Graph: [0]count_bins=$histogram_type:$downsampling_factor,equalizing_curves[curves];
/// Graph: [0][curves]self

#include "histogram_parameters.glsl"

uniform sampler2D curves;  /// Table.

float equalized(float value, int channel) {
    float place = clamp(256.0 * value - 0.5, 0.0, 255.0);
    vec4 bytes = texelFetch(curves, ivec2(place, channel), 0);
    vec2 entries = bytes.rg + (bytes.ba - bytes.rg) * (1.0 / 257.0);
    bool has_counts = texelFetch(curves, ivec2(bin_count, channel), 0).r > 0.0;
    return has_counts ? mix(entries.x, entries.y, fract(place)) : value;
}

vec4 apply(vec4 c) {
    if (histogram_type == of_luminance) {
        return vec4(c.rgb + (equalized(luma(c.rgb), 0) - luma(c.rgb)), c.a);
    }
    if (histogram_type == of_red || histogram_type == of_rgb) c.r = equalized(c.r, 0);
    if (histogram_type == of_green || histogram_type == of_rgb) c.g = equalized(c.g, 1);
    if (histogram_type == of_blue || histogram_type == of_rgb) c.b = equalized(c.b, 2);
    return c;
}
