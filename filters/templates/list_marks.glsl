/// Lists the pixels whose red is above 0 in row-major order, each as (x / width, y / height, x, y),
/// in the form of a `Result:` list. Those that find no room are left out. The second output is the
/// marks' bits, from index_marks.
/// Internal. Data. Fills.
/// Input: source. The picture.
/// Graph: [0]index_marks[out:1][spans][starts];
/// Graph: [out:1][spans][starts]self[out:0]

#include "compaction.glsl"

uniform sampler2D segments;  /// From index_marks. Table.
uniform sampler2D spans;     /// Likewise. Table.
uniform sampler2D starts;    /// Likewise. Table.

const int most_marks = 262144;

vec2 size;
int room;

void setup() {
    size = vec2(pxw_input_size);
    room = int(min(size.x * size.y, most_marks));
}

ivec2 output_size() {
    return ivec2(1 + room, 1);
}

ivec2 work_size() {
    return ivec2(runs_in(pxw_input_size.x, segment_pixels * span_segments), pxw_input_size.y);
}

void scatter(ivec2 span) {
    if (span == ivec2(0)) {
        float total = texelFetch(starts, textureSize(starts, 0) - 1, 0).r;
        pxw_put(ivec2(0), vec4(min(total, room)));
    }
    if (texelFetch(spans, span, 0).r == 0.0) return;
    int listed = int(min(marks_before(spans, starts, span), room));
    for (int segment = 0; segment < span_segments && listed < room; ++segment) {
        for (int bits = segment_bits(segments, span, segment); bits != 0; bits &= bits - 1) {
            vec2 pixel = vec2(leftmost_mark(span, segment, bits), span.y);
            pxw_put(ivec2(++listed, 0), vec4(pixel / size, pixel));
        }
    }
}
