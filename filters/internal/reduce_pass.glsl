/// One pass of `reduce`. Each pixel joins a band of rows, taking every nth column, where n is the
/// output's width, so that neighbours read neighbours.
/// Internal. Alpha: any. Data. Channelwise. Fills.

#include "reduction.glsl"

uniform sampler2D source;  /// The picture, or the pass before. Taps: 1.

uniform bool is_first = false;  /// It reads the picture itself. Structural.
uniform int passes_left = 1;    /// For the others, how many share the work. Limits: 1 to 3.

// A 4K frame then has 138,240 workers, and their totals are a fifteenth of its bytes.
const float first_taps = 64.0;
// A whole number of warps, and of the CPU's steps.
const float usual_width = 64.0;

ivec2 grid;
int band;
bool is_wide;

void setup() {
    vec2 size = vec2(pxw_input_size);
    float pixels = size.x * size.y;
    float wanted = is_first ? pixels / first_taps : pow(pixels, 1.0 - 1.0 / float(passes_left));
    wanted = max(wanted, 1.0);
    float width = wanted < usual_width
                      ? exp2(round(log2(wanted)))
                      : usual_width * max(round(wanted / (size.y * usual_width)), 1.0);
    width = min(width, size.x);
    float rows = wanted == 1.0 ? size.y : round(size.y * width / wanted);
    band = int(clamp(rows, 1.0, size.y));
    grid = ivec2(width, (pxw_input_size.y + band - 1) / band);
    is_wide = size.x / width >= float(band);
}

ivec2 output_size() {
    return grid;
}

ivec2 work_size() {
    return grid;
}

bool adds() {
    return statistic != minimum && statistic != maximum;
}

vec4 joined(vec4 a, vec4 b) {
    return adds() ? a + b : statistic == minimum ? min(a, b) : max(a, b);
}

// A pixel that is seen twice does not change a minimum or a maximum.
vec4 tap(ivec2 at, int band_end) {
    vec4 c = texelFetch(source, at, 0);
    if (statistic == mean_color && pxw_input_alpha == PXW_ALPHA_STRAIGHT) c.rgb *= c.a;
    return adds() ? mix(vec4(0.0), c, bvec4(at.x < pxw_input_size.x && at.y < band_end)) : c;
}

void scatter(ivec2 worker) {
    int top = worker.y * band;
    int end = min(top + band, pxw_input_size.y);
    // Four reads are in flight at once, along the axis that has more.
    bool goes_across = is_first || is_wide;
    ivec2 hop = goes_across ? ivec2(grid.x, 0) : ivec2(0, 1);
    ivec2 stride = goes_across ? ivec2(4 * grid.x, 1) : ivec2(grid.x, 4);
    vec4 total = adds() ? vec4(0.0) : tap(ivec2(worker.x, top), end);
    vec4 coarse_total = vec4(0.0);
    for (int y = top; y < end; y += stride.y) {
        for (int left = 0; left < pxw_input_size.x; left += stride.x) {
            ivec2 at = ivec2(worker.x + left, y);
            vec4 taps[4] = {tap(at, end), tap(at + hop, end), tap(at + 2 * hop, end),
                            tap(at + 3 * hop, end)};
            vec4 four = joined(joined(taps[0], taps[1]), joined(taps[2], taps[3]));
            if (adds() && !is_first) {
                // Multiples of 256 add up exactly as far as 2^32, so whole sums are rounded once.
                vec4 coarse = 256.0 * trunc(clamp(four, -1e30, 1e30) / 256.0);
                coarse_total += coarse;
                four -= coarse;
            }
            total = joined(total, four);
        }
    }
    pxw_put(worker, total + coarse_total);
}
