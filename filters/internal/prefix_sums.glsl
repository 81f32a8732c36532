/// The sum of the counts before each one of a row, and then their total.
/// Internal. Data. Fills.

#include "compaction.glsl"

uniform sampler2D counts;  /// One row. Table.
uniform sampler2D sums;    /// What sum_blocks makes of it. Table.

ivec2 output_size() {
    return ivec2(pxw_input_size.x + 1, 1);
}

ivec2 work_size() {
    return output_size();
}

void scatter(ivec2 at) {
    int block = at.x / block_spans;
    pxw_put(at, vec4(sum_between(sums, 0, block) + sum_between(counts, block * block_spans, at.x)));
}
