/// The sum of each block of counts, in row-major order, as one row.
/// Internal. Data. Fills.

#include "compaction.glsl"

uniform sampler2D counts;  /// In red. Table.

ivec2 output_size() {
    return ivec2(runs_in(pxw_input_size.x * pxw_input_size.y, block_spans), 1);
}

ivec2 work_size() {
    return output_size();
}

void scatter(ivec2 block) {
    int first = block.x * block_spans;
    int end = min(first + block_spans, pxw_input_size.x * pxw_input_size.y);
    pxw_put(block, vec4(sum_between(counts, first, end)));
}
