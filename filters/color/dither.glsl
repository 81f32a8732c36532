/// Reduces the depth without banding, by rounding up or down in a pattern that keeps the mean.
/// Values that the new depth holds do not change. It belongs last in a graph, after to_srgb.
/// Alpha: any. Channelwise.

#include "one_channel.glsl"

uniform int bits = 8;    /// For each channel, alpha included. Up to 8 the result has 8-bit
                         /// samples, and otherwise 16-bit. Range: 1 to 16. Limits: 1 to 16.
uniform int method = 0;  /// An 8x8 Bayer matrix, or white noise. Either is the same in every frame.
                         /// Values: ordered, random. Structural.

int output_format() {
    return (is_one_channel_input() ? PXW_GRAY : PXW_RGBA) | (bits <= 8 ? PXW_U8 : PXW_U16);
}

// The low three bits of x ^ y and of y, interleaved and reversed.
uint bayer_rank(uvec2 at) {
    uvec2 pair = uvec2(at.x ^ at.y, at.y);
    uvec2 spread = (pair & 1u) << 4 | (pair & 2u) << 1 | (pair & 4u) >> 2;
    return spread.x << 1 | spread.y;
}

uint random_rank(uvec2 at) {
    uint hash = at.x * 0x9E3779B1u + at.y * 0x85EBCA77u;
    hash = (hash ^ hash >> 16) * 0x7FEB352Du;
    return (hash ^ hash >> 15) * 0x846CA68Bu >> 26;
}

vec4 apply(vec4 c) {
    // More than 64 thresholds would put the outer ones within the rounding error of 16-bit levels.
    uint rank = method == 0 ? bayer_rank(uvec2(pxw_pixel)) : random_rank(uvec2(pxw_pixel));
    float steps = float((1 << bits) - 1);
    return floor(c * steps + (float(int(rank)) + 0.5) / 64.0) * (1.0 / steps);
}
