/// Counts the votes of parallel_coordinate_line_transform. The voters come from the index and not
/// from a list, so there may be any number of them.
/// Internal.
/// Input: source. The picture.
/// Graph: [0]index_marks=$even_only[segments][spans][starts];
/// Graph: [segments][spans][starts]self

#include "compaction.glsl"

uniform sampler2D segments;  /// From index_marks. Table.
uniform sampler2D spans;     /// Likewise. Table.
uniform sampler2D starts;    /// Likewise. Table.

uniform bool even_only = true;  /// Leaves out the pixels whose row-major index is odd.

ivec2 size;

void setup() {
    size = pxw_input_size;
}

ivec2 output_size() {
    return size;
}

// A worker draws one column or row of each stroke of the voters in one row of the picture.
ivec2 work_size() {
    return ivec2(max((size.x + 1) / 2, size.y), size.y);
}

// A tie goes left or up, as in GPUImage's pictures, even if rounding has carried the position past.
int pixel_at(float position, int side) {
    return int(ceil(position - 4e-7 * float(side))) - 1;
}

// The stroke runs from the middle to the left or right side. The heights of its ends are in pixels
// times the width, which makes them whole numbers.
void draw_stroke(int place, bool is_right, float middle, float end) {
    float width = float(size.x), rise = end - middle;
    if (abs(rise) > 0.5 * width * width) {
        float along = ((float(place) + 0.5) * width - middle) / rise;
        if ((is_right ? along >= 0.0 : along > 0.0) && along < 1.0) {
            float x = 0.5 * width * (1.0 + (is_right ? along : -along));
            pxw_count(ivec2(pixel_at(x, size.x), place), 1);
        }
    } else {
        int column = size.x / 2 + (is_right ? place : -1 - place);
        float along = float(abs(2 * column + 1 - size.x)) / width;
        pxw_count(ivec2(column, pixel_at((middle + along * rise) / width, size.y)), 1);
    }
}

void scatter(ivec2 worker) {
    int y = worker.y;
    // GPUImage has room for a quarter of the pixels.
    float room = floor(0.25 * float(size.x) * float(size.y));
    room -= pxw_gpuimage ? marks_before(spans, starts, ivec2(0, y)) : 0.0;
    for (ivec2 span = ivec2(0, y); span.x < textureSize(spans, 0).x; ++span.x) {
        if (texelFetch(spans, span, 0).r == 0.0) continue;
        for (int segment = 0; segment < span_segments; ++segment) {
            for (int bits = segment_bits(segments, span, segment); bits != 0; bits &= bits - 1) {
                if (pxw_gpuimage && --room < 0.0) return;
                float middle = float(leftmost_mark(span, segment, bits)) * float(size.y);
                draw_stroke(worker.x, false, middle, float(size.y - y) * float(size.x));
                draw_stroke(worker.x, true, middle, float(y) * float(size.x));
            }
        }
    }
}
