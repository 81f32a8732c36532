/// Makes a pixel white if its red reaches a threshold and is the peak of the 3x3 pixels round it,
/// and otherwise black. The top row and the left column never hold a peak.
/// Alpha: premultiplied. GPUImage: GPUImageThresholdedNonMaximumSuppressionFilter.

uniform sampler2D source;  /// The picture.

uniform float threshold = 0.9;           /// The lowest peak that is kept. Range: 0 to 1.
uniform bool packed_colorspace = false;  /// Looks at 5x5 pixels, and reads 8-bit counts that carry
                                         /// from red into green and then blue. Plain counts and
                                         /// one-channel pictures are read as they are. Structural.

#include "drawing.glsl"
#include "neighbors.glsl"
#include "one_channel.glsl"
#include "peak.glsl"

// In levels, so that all 24 bits fit a float.
float count_at(ivec2 pixel, ivec2 offset) {
    vec3 levels = 255.0 * neighbor(source, pixel, offset).rgb;
    bool is_plain = pxw_input_format == PXW_COUNTS || is_one_channel_input();
    return is_plain ? levels.r : dot(levels, vec3(1.0, 256.0, 65536.0));
}

bool is_wide_peak(ivec2 pixel) {
    float count = count_at(pixel, ivec2(0));
    float to_exceed = count_at(pixel, ivec2(0, -1));
    float to_match = count_at(pixel, ivec2(0, 1));
    // Those that it must exceed. It need only match their opposites.
    const ivec2 others[11] = {{-1, -1}, {-1, 0}, {-1, 1}, {-2, -2}, {-2, -1}, {-2, 0},
                              {-2, 1},  {-2, 2}, {-1, 2}, {0, 2},   {1, 2}};
    for (int i = 0; i < others.length(); ++i) {
        to_exceed = max(to_exceed, count_at(pixel, others[i]));
        to_match = max(to_match, count_at(pixel, -others[i]));
    }
    return count > to_exceed && count >= to_match;
}

vec4 apply() {
    mat3 reds = red_around(source, pxw_pixel);
    float value = packed_colorspace ? count_at(pxw_pixel, ivec2(0)) / 255.0 : reds[1][1];
    bool is_highest = packed_colorspace ? is_wide_peak(pxw_pixel) : is_peak(reds);
    float white = float(reaches(is_highest ? value : 0.0, threshold));
    if (pxw_gpuimage && packed_colorspace) {
        return vec4(255.0 * value * white, count_at(pxw_pixel, ivec2(-1, -1)),
                    count_at(pxw_pixel, ivec2(1, -1)), count_at(pxw_pixel, ivec2(0, -1))) / 255.0;
    }
    return drawn_grey(white, kept_alpha(source, pxw_pixel));
}
