/// Converts to the bytes of a full-range BT.601 picture, as the one-channel 8-bit picture that
/// yuv_to_rgba reads. Chroma is averaged over its block. Only i420_alpha keeps alpha.

uniform sampler2D source;  /// The picture. Taps: 3.

#include "yuv_layout.glsl"

ivec2 output_size() {
    require_format();
    ivec2 odd = pxw_input_size % block_size();
    pxw_require(odd.x == 0);  /// The width must be even.
    pxw_require(odd.y == 0);  /// The height must be even for nv12, i420 and i420_alpha.
    return pxw_input_size / block_size() * block_bytes();
}

int output_format() {
    return PXW_GRAY8;
}

float luma_at(int x, int y) {
    return dot(texelFetch(source, ivec2(x, y), 0).rgb, vec3(0.299, 0.587, 0.114));
}

vec4 pair_at(int pair, int y) {
    ivec2 left = ivec2(2 * pair, y);
    return texelFetch(source, left, 0) + texelFetch(source, left + ivec2(1, 0), 0);
}

float chroma_at(ivec2 block, bool is_v) {
    int y = block.y * block_size().y;
    vec3 mean = block_size().y == 1 ? 0.5 * pair_at(block.x, y).rgb
                                    : 0.25 * (pair_at(block.x, y) + pair_at(block.x, y + 1)).rgb;
    return 0.5 + dot(mean, is_v ? vec3(0.5, -0.4187, -0.0813) : vec3(-0.1687, -0.3313, 0.5));
}

float byte_at(ivec2 at, ivec2 size) {
    if (is_packed()) {
        if ((at.x & 1) == packed_order()[0]) return luma_at(at.x >> 1, at.y);
        return chroma_at(ivec2(at.x >> 2, at.y), (at.x & 3) == packed_order()[2]);
    }
    if (at.y < size.y) return luma_at(at.x, at.y);
    int row = at.y - size.y;
    if (format == nv12) return chroma_at(ivec2(at.x >> 1, row), (at.x & 1) == 1);

    // Below the luma, each half of a row is a row of some plane.
    ivec2 blocks = size >> (block_size() - 1);
    bool is_right = at.x >= blocks.x;
    if (format != i420_alpha) row = 2 * row + int(is_right);
    bool is_second = row >= blocks.y;
    ivec2 block = ivec2(at.x, row) - mix(ivec2(0), blocks, bvec2(is_right, is_second));
    if (format == i420_alpha && is_right) {
        return 0.5 * pair_at(block.x, 2 * block.y + int(is_second)).a;
    }
    return chroma_at(block, is_second);
}

vec4 apply() {
    // The nudge rounds halves up whatever the rounding error, so that grey has a chroma of 128.
    return vec4(vec3(byte_at(pxw_pixel, pxw_input_size) + 1e-6), 1.0);
}
