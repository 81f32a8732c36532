// Full-range BT.601 pictures whose bytes, with no padding, are the pixels of a one-channel picture.

uniform int format;
    /// The order of the bytes, which must be given. For a picture of W by H they are W by 3H/2 in
    /// nv12 and i420, W by 2H in i422 and i420_alpha, and 2W by H in the others.
    /// Values: nv12, i420, i422, yuyv, yvyu, uyvy, i420_alpha. Structural.
uniform bool format_is_set;

const int nv12 = 0, i420 = 1, i422 = 2, yuyv = 3, yvyu = 4, uyvy = 5, i420_alpha = 6;

void require_format() {
    pxw_require(format_is_set);  /// Set format: nv12, i420, i422, yuyv, yvyu, uyvy or i420_alpha.
}

bool is_packed() {
    return format >= yuyv && format <= uyvy;
}

// The pixels that share their chroma.
ivec2 block_size() {
    return ivec2(2, is_packed() || format == i422 ? 1 : 2);
}

// What one block adds to the width and height of the bytes.
ivec2 block_bytes() {
    return is_packed() ? ivec2(4, 1) : ivec2(2, format == i422 ? 2 : format == i420_alpha ? 4 : 3);
}

// In a packed pair of pixels, the bytes of the first luma, of U and of V.
ivec3 packed_order() {
    return format == yuyv ? ivec3(0, 1, 3) : format == yvyu ? ivec3(0, 3, 1) : ivec3(1, 0, 2);
}
