/// Converts the bytes of a full-range BT.601 picture, given as a one-channel picture, to RGBA.
/// Chroma is repeated over its block. i420_alpha has U above V under the left half of the luma, and
/// the alpha of even rows above that of odd rows under the right half.

uniform sampler2D bytes;  /// Of a colour picture, red counts. Table. Taps: 2.

#include "yuv_layout.glsl"

ivec2 output_size() {
    require_format();
    bool is_whole = pxw_input_size % block_bytes() == ivec2(0);
    pxw_require(is_whole);  /// No picture in that format has bytes of the input's width and height.
    return pxw_input_size / block_bytes() * block_size();
}

float byte_at(int x, int y) {
    return texelFetch(bytes, ivec2(x, y), 0).r;
}

// Two rows of a chroma plane lie side by side in one row of the bytes.
float planar_byte(int x, int row, ivec2 size) {
    return byte_at(x + (row & 1) * (size.x >> 1), size.y + (row >> 1));
}

vec4 yuva_at(ivec2 pixel, ivec2 size) {
    ivec2 block = pixel >> (block_size() - 1);
    ivec2 blocks = size >> (block_size() - 1);
    if (is_packed()) {
        ivec3 x = 4 * block.x + packed_order();
        return vec4(byte_at(x[0] + 2 * (pixel.x & 1), pixel.y), byte_at(x[1], pixel.y),
                    byte_at(x[2], pixel.y), 1.0);
    }
    float luma = byte_at(pixel.x, pixel.y);
    int y = size.y + block.y;
    if (format == nv12) {
        return vec4(luma, byte_at(2 * block.x, y), byte_at(2 * block.x + 1, y), 1.0);
    }
    if (format == i420_alpha) {
        return vec4(luma, byte_at(block.x, y), byte_at(block.x, y + blocks.y),
                    byte_at(block.x + blocks.x, y + (pixel.y & 1) * blocks.y));
    }
    return vec4(luma, planar_byte(block.x, block.y, size),
                planar_byte(block.x, block.y + blocks.y, size), 1.0);
}

vec4 apply() {
    vec4 yuva = yuva_at(pxw_pixel, pxw_size);
    float u = yuva[1] - 0.5, v = yuva[2] - 0.5;
    return vec4(yuva[0] + vec3(1.402 * v, -0.34414 * u - 0.71414 * v, 1.772 * u), yuva.a);
}
