// For filters that draw a list by counting how often it covers each pixel. The list may be another
// node's result, whose length the host never learns. So the workers form a fixed number of lanes,
// and each lane takes every so many entries.

const int most_entries = 30000;
const int point_lanes = 1024;
// A mark's size may be a result too, so its rows are shared out in the same way.
const int row_lanes = 32;

// The first of the `count` pixels that are nearest to a position, which is in pixels along a side
// of this size. A tie goes right or down, even if rounding has left the position just short of it.
int first_of_nearest(int count, float position, int size) {
    float first = floor(position + (0.5 - 0.5 * float(count) + 5e-7 * float(size)));
    return int(clamp(first, -1e9, 1e9));
}

// The top left pixel of a square that is centred on a point, given as fractions of the size.
ivec2 square_around(vec2 point, int side, ivec2 size) {
    vec2 position = point * vec2(size);
    return ivec2(first_of_nearest(side, position.x, size.x),
                 first_of_nearest(side, position.y, size.y));
}

int whole_width(float width) {
    return max(int(width + 0.5), 1);
}
