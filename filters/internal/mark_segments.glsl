/// Packs marks into bits. Each bit is added once, so the order of the workers does not matter.
/// Internal.

#include "compaction.glsl"

uniform sampler2D marks;  /// From mark_plane. Table.

uniform bool even_only = false;  /// Leaves out the pixels whose row-major index is odd.

ivec2 output_size() {
    return ivec2(runs_in(pxw_input_size.x, segment_pixels), pxw_input_size.y);
}

ivec2 work_size() {
    return pxw_input_size;
}

void scatter(ivec2 pixel) {
    bool is_odd = ((pixel.x ^ (pixel.y & pxw_input_size.x)) & 1) != 0;
    if (texelFetch(marks, pixel, 0).r > 0.0 && !(even_only && is_odd)) {
        pxw_count(ivec2(pixel.x / segment_pixels, pixel.y), 1 << (pixel.x % segment_pixels));
    }
}
