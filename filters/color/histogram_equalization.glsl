/// Spreads the levels so that each is about as common as any other. Clear pixels are not counted.
/// Input: source. The picture.
/// Graph: [0]count_bins=$histogram_type:$downsampling_factor,equalizing_curves=true[curves];
/// Graph: [0][curves]self

#include "histogram_parameters.glsl"

uniform sampler2D curves;  /// Table.

float entry(int bin, int channel) {
    return texelFetch(curves, ivec2(bin, channel), 0).r;
}

float equalized(float value, int channel) {
    float place = clamp(256.0 * value - 0.5, 0.0, 255.0);
    int below = min(int(place), 254);
    float level = mix(entry(below, channel), entry(below + 1, channel), place - float(below));
    return entry(bin_count, channel) > 0.0 ? level : value;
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
