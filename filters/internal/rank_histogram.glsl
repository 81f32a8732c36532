/// `rank` for pictures of 8 bits, after Huang. A worker slides a histogram down part of a column,
/// a row in and a row out for each pixel. Earlier filters may have left values between the 256
/// levels, so the result is the mean of those that are nearest to the median's level.
/// Internal. Alpha: premultiplied. Channelwise. Fills.

#include "one_channel.glsl"

uniform sampler2D source;  /// The picture. Taps: 50.

uniform int radius = 1;

const int rows_per_worker = 64;

int taps;

// A bin's low bits count its values. The rest sum their distances from its level, in steps.
int count_bits;
int count_mask;
float steps_per_level;

void setup() {
    taps = (2 * radius + 1) * (2 * radius + 1);
    count_bits = findMSB(taps) + 1;
    count_mask = (1 << count_bits) - 1;
    steps_per_level = float(min(2 * ((0x7fffffff >> count_bits) / taps), 256));
}

ivec2 work_size() {
    return (pxw_input_size - 1) / ivec2(1, rows_per_worker) + 1;
}

int bins[4][256];
ivec4 level;  // The median's.
ivec4 below;  // How many values have lower levels.

bool has_channel(int c) {
    return c == 0 || !is_one_channel_input();
}

vec4 levels_at(ivec2 pixel) {
    return 255.0 * clamp(texelFetch(source, pixel, 0), 0.0, 1.0);
}

ivec4 bin_of(vec4 levels) {
    return ivec4(levels + 0.5);
}

// What a value adds to its bin.
ivec4 entry_of(vec4 levels) {
    return (ivec4((levels - vec4(bin_of(levels))) * steps_per_level) << count_bits) + 1;
}

void replace(vec4 leaving, vec4 entering) {
    for (int c = 0; c < 4; ++c) {
        // Alpha seldom changes, and colour nearly always does.
        if (has_channel(c) && (c < 3 || leaving.a != entering.a)) {
            int from = bin_of(leaving)[c];
            int to = bin_of(entering)[c];
            bins[c][from] -= entry_of(leaving)[c];
            bins[c][to] += entry_of(entering)[c];
            below[c] += int(to < level[c]) - int(from < level[c]);
        }
    }
}

vec4 walk_to_median() {
    ivec4 bin = ivec4(taps);
    for (int c = 0; c < 4; ++c) {
        if (has_channel(c)) bin[c] = bins[c][level[c]];
    }
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (int c = 0; c < 4; ++c) {
            bool is_lower = below[c] > taps / 2;
            int count = bin[c] & count_mask;
            if (has_channel(c) && (is_lower || below[c] + count <= taps / 2)) {
                level[c] += is_lower ? -1 : 1;
                bin[c] = bins[c][level[c]];
                below[c] += is_lower ? -(bin[c] & count_mask) : count;
                has_moved = true;
            }
        }
    }
    vec4 steps = vec4(bin >> count_bits) / vec4(bin & count_mask);
    return (vec4(level) + steps / steps_per_level) / 255.0;
}

void scatter(ivec2 worker) {
    // The window starts full of one pixel, so a constant alpha never touches its bins.
    int top = worker.y * rows_per_worker;
    vec4 filler = levels_at(ivec2(worker.x, top));
    level = bin_of(filler);
    below = ivec4(0);
    for (int i = 0; i < 256; ++i) {
        for (int c = 0; c < 4; ++c) {
            if (has_channel(c)) bins[c][i] = i == level[c] ? taps * entry_of(filler)[c] : 0;
        }
    }
    for (int y = top - 2 * radius; y < min(top + rows_per_worker, pxw_input_size.y); ++y) {
        for (int x = -radius; x <= radius; ++x) {
            replace(y > top ? levels_at(ivec2(worker.x + x, y - radius - 1)) : filler,
                    levels_at(ivec2(worker.x + x, y + radius)));
        }
        if (y >= top) pxw_put(ivec2(worker.x, y), walk_to_median());
    }
}
