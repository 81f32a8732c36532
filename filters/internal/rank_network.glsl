/// `rank` for a radius of 1 to 3.
/// Internal. Alpha: premultiplied. Channelwise.

#include "median_network.glsl"

uniform sampler2D source;  /// The picture.

uniform int radius = 1;  /// Structural.

float channel_median(ivec2 pixel, int side, int channel) {
    Square square;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            ivec2 offset = ivec2(x, y) - side / 2;
            square.at[y * pitch + x] = texelFetch(source, pixel + offset, 0)[channel];
        }
    }
    return median_of(square, side);
}

// A channel at a time, which needs the fewest registers.
vec4 median_around(ivec2 pixel, int side) {
    return vec4(channel_median(pixel, side, 0), channel_median(pixel, side, 1),
                channel_median(pixel, side, 2), channel_median(pixel, side, 3));
}

vec4 apply() {
    if (radius == 1) return median_around(pxw_pixel, 3);
    return radius == 2 ? median_around(pxw_pixel, 5) : median_around(pxw_pixel, 7);
}
