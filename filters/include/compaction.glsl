// The index of a picture's marks, which index_marks makes. Each row is cut into segments, whose
// marks are the bits of one count, and into spans of segments. Spans are numbered in row-major
// order and grouped in blocks. Sums are floats, so they are exact up to 2²⁴.

const int segment_pixels = 16;
const int span_segments = 16;
const int block_spans = 32;

int runs_in(int count, int run_length) {
    return (count + run_length - 1) / run_length;
}

// The sum of the reds from `first` to before `end`, in row-major order.
float sum_between(sampler2D counts, int first, int end) {
    int width = textureSize(counts, 0).x;
    ivec2 at = ivec2(first % width, first / width);
    float sum = 0.0;
    for (int i = first; i < end; ++i) {
        sum += texelFetch(counts, at, 0).r;
        at = at.x + 1 < width ? ivec2(at.x + 1, at.y) : ivec2(0, at.y + 1);
    }
    return sum;
}

bool is_marked(sampler2D segments, ivec2 pixel) {
    int bits = int(texelFetch(segments, ivec2(pixel.x / segment_pixels, pixel.y), 0).r);
    return ((bits >> (pixel.x % segment_pixels)) & 1) != 0;
}

// The marks of one of a span's segments, with the leftmost in bit 0.
int segment_bits(sampler2D segments, ivec2 span, int segment) {
    int x = span.x * span_segments + segment;
    int bits = int(texelFetch(segments, ivec2(x, span.y), 0).r);
    return x < textureSize(segments, 0).x ? bits : 0;
}

int leftmost_mark(ivec2 span, int segment, int bits) {
    return (span.x * span_segments + segment) * segment_pixels + findLSB(bits);
}

float marks_before(sampler2D spans, sampler2D starts, ivec2 span) {
    int number = span.y * textureSize(spans, 0).x + span.x;
    int block = number / block_spans;
    return texelFetch(starts, ivec2(block, 0), 0).r +
           sum_between(spans, block * block_spans, number);
}
