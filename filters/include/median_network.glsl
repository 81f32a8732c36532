// The median of a square of side 3, 5 or 7, with no branches, after Kolte, Smith and Su. Once its
// columns, rows and rising diagonals are sorted, few places can hold the median. Sides must be
// constants: the loops then unroll, and comparisons that do not bear on the result vanish.

const int pitch = 7;

struct Square {
    float at[pitch * pitch];
};

// Batcher's network, which sorts fewer than 7 if the pairs that reach past them are left out.
const ivec2 sorting_pairs[16] = {{0, 1}, {2, 3}, {4, 5}, {0, 2}, {1, 3}, {4, 6}, {1, 2}, {5, 6},
                                 {0, 4}, {1, 5}, {2, 6}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};

void sort_line(inout Square square, int start, int stride, int count) {
    for (int i = 0; i < sorting_pairs.length(); ++i) {
        if (sorting_pairs[i].y < count) {
            ivec2 pair = start + stride * sorting_pairs[i];
            float lower = min(square.at[pair.x], square.at[pair.y]);
            square.at[pair.y] = max(square.at[pair.x], square.at[pair.y]);
            square.at[pair.x] = lower;
        }
    }
}

float median_of(float a, float b, float c) {
    return max(min(a, b), min(max(a, b), c));
}

// Where x + y is `diagonal`, the value that is `place` from the top.
float on_diagonal(Square square, int side, int diagonal, int place) {
    int top = max(diagonal - (side - 1), 0);
    int start = top * pitch + diagonal - top;
    sort_line(square, start, pitch - 1, side - abs(diagonal - (side - 1)));
    return square.at[start + place * (pitch - 1)];
}

float median_of(Square square, int side) {
    for (int x = 0; x < side; ++x) sort_line(square, x, pitch, side);
    for (int y = 0; y < side; ++y) sort_line(square, y * pitch, 1, side);
    if (side == 3) return on_diagonal(square, 3, 2, 1);
    if (side == 5) {
        return median_of(on_diagonal(square, 5, 3, 3), on_diagonal(square, 5, 4, 2),
                         on_diagonal(square, 5, 5, 0));
    }
    mat3 near;
    for (int i = 0; i < 3; ++i) {
        near[i] = vec3(on_diagonal(square, 7, 5, 3 + i), on_diagonal(square, 7, 6, 2 + i),
                       on_diagonal(square, 7, 7, i));
    }
    float low = max(max(near[0].x, near[0].y), max(near[0].z, on_diagonal(square, 7, 4, 4)));
    float high = min(min(near[2].x, near[2].y), min(near[2].z, on_diagonal(square, 7, 8, 0)));
    return median_of(low, median_of(near[1].x, near[1].y, near[1].z), high);
}
