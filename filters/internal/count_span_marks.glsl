/// The number of marks in each span.
/// Internal. Data. Fills.

#include "compaction.glsl"

uniform sampler2D segments;  /// From mark_segments. Table.

ivec2 output_size() {
    return ivec2(runs_in(pxw_input_size.x, span_segments), pxw_input_size.y);
}

ivec2 work_size() {
    return output_size();
}

void scatter(ivec2 span) {
    int count = 0;
    for (int segment = 0; segment < span_segments; ++segment) {
        count += bitCount(segment_bits(segments, span, segment));
    }
    pxw_put(span, vec4(count));
}
