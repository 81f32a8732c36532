/// Packs marks into bits. Each bit is added once, so the order of the workers does not matter.
/// Internal.

#include "compaction.glsl"

uniform sampler2D marks;  /// From mark_plane. Table.

uniform bool even_only = false;  /// Leaves out the pixels whose row-major index is odd.

ivec2 output_size() {
    return ivec2(runs_in(pxw_input_size.x, segment_pixels), pxw_input_size.y);
}

// A worker reads several rows at once, or a GPU would mostly wait.
const int rows = 4;

ivec2 work_size() {
    return ivec2(pxw_input_size.x, runs_in(pxw_input_size.y, rows));
}

void scatter(ivec2 worker) {
    vec4 reds;
    for (int i = 0; i < rows; ++i) {
        reds[i] = texelFetch(marks, ivec2(worker.x, rows * worker.y + i), 0).r;
    }
    for (int i = 0; i < rows; ++i) {
        ivec2 pixel = ivec2(worker.x, rows * worker.y + i);
        bool is_odd = ((pixel.x ^ (pixel.y & pxw_input_size.x)) & 1) != 0;
        if (reds[i] > 0.0 && !(even_only && is_odd)) {
            pxw_count(ivec2(pixel.x / segment_pixels, pixel.y), 1 << (pixel.x % segment_pixels));
        }
    }
}
