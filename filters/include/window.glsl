// What the passes of `window` share. Each works along one axis.

#include "axis.glsl"
#include "window_parameters.glsl"

uniform sampler2D source;  /// The picture.

// Up to these sizes, reading every tap is quicker than blocks. Blocks across are dearer, since
// their workers are in different rows.
const ivec2 most_direct_taps = ivec2(48, 40);

int first;      // The offset of the first tap.
int taps;
ivec2 surplus;  // Taps left out at each end, because they are past the edge for every pixel.
bool by_blocks;

float stride() {
    return vertical ? spacing.y : spacing.x;
}

void setup() {
    int side = along_axis(size);
    bool is_spaced = stride() != 1.0;
    pxw_require(!is_spaced || side <= 6001);  /// A spacing other than 1 allows a radius of 3000.
    ivec2 reach = ivec2(side, side - 1) / 2;
    surplus = is_spaced ? ivec2(0) : max(reach - (along_axis(pxw_input_size) - 1), 0);
    first = surplus.x - reach.x;
    taps = side - surplus.x - surplus.y;
    by_blocks = !is_spaced && taps > along_axis(most_direct_taps);
}

vec4 joined(vec4 a, vec4 b) {
    return statistic == mean ? a + b : statistic == minimum ? min(a, b) : max(a, b);
}

// The statistic of `count` pixels that were joined.
vec4 finished(vec4 total, int count) {
    return statistic == mean ? total * (1.0 / float(count)) : total;
}
