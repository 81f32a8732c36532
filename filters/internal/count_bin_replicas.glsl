/// The first pass of `count_bins`. Each row of workers counts a band of the picture into a row of
/// its own, so that few of them meet at one counter, and no two of the CPU's threads do.
/// Internal. Alpha: any.

#include "bin_quantity.glsl"

uniform sampler2D source;  /// The picture. Taps: 1.

uniform int one_in = 1;  /// One pixel in this many is counted. Limits: 1 to inf.

const int usual_replicas = 64;
const int least_rounds = 4;
const int greatest_exact_count = 1 << 24;

// Samples are laid out in rows as wide as the picture, and a worker takes a part of one column.
// That is a column of the picture too.
int stride;
int full_rows;
int last_row_length;
int rounds;
ivec2 workers;

void setup() {
    int width = pxw_input_size.x;
    uint samples = uint(width) * uint(pxw_input_size.y) / uint(one_in);
    stride = pxw_gpuimage ? max(one_in - 1, 1) : one_in;
    full_rows = int(samples / uint(width));
    last_row_length = int(samples % uint(width));
    int rows = max(full_rows + min(last_row_length, 1), 1);
    rounds = clamp((rows + usual_replicas - 1) / usual_replicas, least_rounds,
                   greatest_exact_count / width);
    workers = ivec2(full_rows > 0 ? width : max(last_row_length, 1), (rows + rounds - 1) / rounds);
}

ivec2 output_size() {
    return ivec2(bin_count * histograms_of(quantity), workers.y);
}

ivec2 work_size() {
    return workers;
}

ivec4 bins_of(vec4 c) {
    if (quantity == of_stored_channels) return nearest_bins(c);
    if (pxw_input_alpha == PXW_ALPHA_PREMULTIPLIED && c.a > 0.0) c.rgb /= c.a;
    if (quantity == of_rounded_luminance) return ivec4(nearest_luminance_bin(c.rgb));
    if (quantity == of_luminance) return ivec4(clamp(luma(c.rgb) + luma_tie, 0.0, 1.0) * 255.0);
    return nearest_bins(quantity == of_green ? c.gggg : quantity == of_blue ? c.bbbb : c);
}

void count_runs(ivec4 bins, ivec4 runs, int replica) {
    int histograms = histograms_of(quantity);
    if (runs.r > 0) pxw_count(ivec2(bins.r, replica), runs.r);
    if (histograms > 1 && runs.g > 0) pxw_count(ivec2(bins.g + bin_count, replica), runs.g);
    if (histograms > 2 && runs.b > 0) pxw_count(ivec2(bins.b + 2 * bin_count, replica), runs.b);
    if (histograms > 3 && runs.a > 0) pxw_count(ivec2(bins.a + 3 * bin_count, replica), runs.a);
}

void scatter(ivec2 worker) {
    uint start = uint(worker.x * stride);
    ivec2 at = ivec2(start % uint(pxw_input_size.x), start / uint(pxw_input_size.x));
    int rows = full_rows + (worker.x < last_row_length ? 1 : 0);
    bool counts_clear = quantity == of_stored_channels || pxw_input_alpha == PXW_ALPHA_RAW;
    // A run of samples in one bin costs one count.
    ivec4 run_bins = ivec4(0);
    ivec4 runs = ivec4(0);
    for (int row = worker.y * rounds; row < (worker.y + 1) * rounds; ++row) {
        vec4 c;
        if (stride == 1) {  // The compiler then sees that neighbours read neighbours.
            c = texelFetch(source, ivec2(worker.x, row), 0);
        } else {
            c = texelFetch(source, at + ivec2(0, min(row, full_rows) * stride), 0);
        }
        ivec4 bins = bins_of(c);
        ivec4 ended = mix(runs, ivec4(0), equal(bins, run_bins));
        count_runs(run_bins, ended, worker.y);
        runs += int(row < rows && (counts_clear || c.a > 0.0)) - ended;
        run_bins = bins;
    }
    count_runs(run_bins, runs, worker.y);
}
