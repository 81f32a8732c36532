/// `rank` for pictures of 8 bits, after Huang. A worker slides a histogram down part of a column,
/// a row in and a row out for each pixel. Earlier filters may have left values between the 256
/// levels, so the result is the mean of those that are nearest to the median's level.
/// Internal. Alpha: premultiplied. Channelwise. Fills.

uniform sampler2D source;  /// The picture. Taps: 50.

uniform int radius = 1;

const int rows_per_worker = 64;

// A bin's low bits count its values. The rest sum their distances from its level, in steps.
int count_bits;
int count_mask;
float steps_per_level;
int half_of_taps;

void setup() {
    int taps = (2 * radius + 1) * (2 * radius + 1);
    half_of_taps = taps / 2;
    count_bits = findMSB(taps) + 1;
    count_mask = (1 << count_bits) - 1;
    steps_per_level = float(clamp(2 * ((0x7fffffff >> count_bits) / taps), 1, 256));
}

ivec2 work_size() {
    return (pxw_input_size - 1) / ivec2(1, rows_per_worker) + 1;
}

int channels() {
    return (pxw_input_format & PXW_CHANNELS_MASK) == PXW_GRAY ? 1 : 4;
}

int bins[4][256];
ivec4 level;  // The median's.
ivec4 below;  // How many values have lower levels.

void tally(ivec2 pixel, int change) {
    vec4 levels = 255.0 * clamp(texelFetch(source, pixel, 0), 0.0, 1.0);
    vec4 nearest = floor(levels + 0.5);
    ivec4 steps = ivec4((levels - nearest) * steps_per_level);
    ivec4 bin = ivec4(nearest);
    for (int c = 0; c < 4; ++c) {
        if (c < channels()) bins[c][bin[c]] += change * ((steps[c] << count_bits) + 1);
    }
    below += change * ivec4(lessThan(bin, level));
}

float find_median(int c) {
    int bin = bins[c][level[c]];
    while (below[c] > half_of_taps || below[c] + (bin & count_mask) <= half_of_taps) {
        bool is_lower = below[c] > half_of_taps;
        level[c] += is_lower ? -1 : 1;
        int next = bins[c][level[c]];
        below[c] += is_lower ? -(next & count_mask) : bin & count_mask;
        bin = next;
    }
    float steps = float(bin >> count_bits) / float(bin & count_mask);
    return (float(level[c]) + steps / steps_per_level) / 255.0;
}

void scatter(ivec2 worker) {
    int top = worker.y * rows_per_worker;
    for (int i = 0; i < 256; ++i) {
        for (int c = 0; c < 4; ++c) bins[c][i] = 0;
    }
    level = ivec4(255.0 * clamp(texelFetch(source, ivec2(worker.x, top), 0), 0.0, 1.0) + 0.5);
    below = ivec4(0);
    for (int y = top - 2 * radius; y < min(top + rows_per_worker, pxw_input_size.y); ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (y > top) tally(ivec2(worker.x + x, y - radius - 1), -1);
            tally(ivec2(worker.x + x, y + radius), 1);
        }
        if (y >= top) {
            vec4 median = vec4(vec3(find_median(0)), 1.0);
            if (channels() == 4) median.gba = vec3(find_median(1), find_median(2), find_median(3));
            pxw_put(ivec2(worker.x, y), median);
        }
    }
}
