/// Shows alpha, or the value of a one-channel picture, in all four channels of an 8-bit picture.
/// Counts are instead divided by 256 times the number of their pixels, channel by channel.
/// Alpha: any.

#include "one_channel.glsl"

int output_format() {
    return PXW_RGBA8;
}

vec4 apply(vec4 c) {
    bool is_gray = is_one_channel_input();
    if ((pxw_input_format & PXW_COUNTS & ~PXW_RGBA32F) != 0) {
        return (is_gray ? c.rrrr : c) / (256.0 * float(pxw_size.x) * float(pxw_size.y));
    }
    return is_gray ? c.rrrr : c.aaaa;
}
