/// Indexes the pixels whose red is above 0. Its outputs are the bits of each segment, the count of
/// each span, and the count before each block followed by the total. See compaction.glsl.
/// Internal.
/// Input: source. The picture.
/// Graph: [0]mark_plane,mark_segments=$even_only[out:0];
/// Graph: [out:0]count_span_marks[out:1];
/// Graph: [out:1]sum_blocks[blocks];
/// Graph: [blocks]sum_blocks[sums];
/// Graph: [blocks][sums]prefix_sums[out:2]

uniform bool even_only = false;  /// Leaves out the pixels whose row-major index is odd.
