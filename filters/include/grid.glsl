// Where one grid of pixels falls on another, in whole numbers, so that ties fall one way
// everywhere and wide pictures lose no precision.

const float longest_side = 1e6;

struct Quotient {
    int whole;
    int remainder;
};

// Divides, rounding down. The numerator may have wrapped round, since the remainder is small.
// `estimate` is within 1 of the quotient.
Quotient divided(uint numerator, int divisor, float estimate) {
    int whole = int(floor(estimate));
    int remainder = int(numerator - uint(whole) * uint(divisor));
    int correction = remainder < 0 ? -1 : remainder >= divisor ? 1 : 0;
    return Quotient(whole + correction, remainder - correction * divisor);
}

// Where the centre of one of `count` output pixels lies among `source_count` pixels. The two rows
// have one middle, and `ratio.x` source pixels match `ratio.y` output pixels. The remainder is of
// 2 * ratio.y.
Quotient source_place(int pixel, int count, int source_count, ivec2 ratio) {
    int halves = 2 * pixel + (1 - count);
    float half_step = 0.5 * float(ratio.x) / float(ratio.y);
    return divided(uint(halves) * uint(ratio.x) + uint(source_count) * uint(ratio.y), 2 * ratio.y,
                   float(halves) * half_step + 0.5 * float(source_count));
}
