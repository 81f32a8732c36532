/// Maps each channel through its own curve and then through a common one. A curve is the natural
/// cubic spline through 2 to 64 points (input, output), in any order, and is level beyond them.
/// `tone_curve=file=PATH` takes the points from a Photoshop .acv file.
/// GPUImage: GPUImageToneCurveFilter.

const int max_points = 64;
const float level = 1.0 / 255.0;

uniform vec2 red_control_points[max_points];  /// The curve for red.
    /// Default: 0|0|0.5|0.5|1|1. Range: 0 to 1. Control: curve.
uniform int red_control_points_count;
uniform vec2 green_control_points[max_points];  /// The curve for green.
    /// Default: 0|0|0.5|0.5|1|1. Range: 0 to 1. Control: curve.
uniform int green_control_points_count;
uniform vec2 blue_control_points[max_points];  /// The curve for blue.
    /// Default: 0|0|0.5|0.5|1|1. Range: 0 to 1. Control: curve.
uniform int blue_control_points_count;
uniform vec2 rgb_composite_control_points[max_points];  /// The common curve.
    /// Default: 0|0|0.5|0.5|1|1. Range: 0 to 1. Control: curve.
uniform int rgb_composite_control_points_count;

// What each level of red, then of green, then of blue becomes.
float levels[3 * 256];

struct Spline {
    vec2 knots[max_points];   // By rising x.
    float bends[max_points];  // A sixth of the second derivative at each.
    int last;
};

// Of points with one x, the last one given counts.
void add_knot(inout Spline spline, vec2 knot) {
    int place = 0;
    while (place <= spline.last && spline.knots[place].x < knot.x) {
        ++place;
    }
    if (place > spline.last || spline.knots[place].x != knot.x) {
        for (int i = ++spline.last; i > place; --i) {
            spline.knots[i] = spline.knots[i - 1];
        }
    }
    spline.knots[place] = knot;
}

// Solves the tridiagonal system by the Thomas algorithm, with no bend at either end.
void fit(inout Spline spline) {
    float coupling[max_points];
    coupling[0] = 0.0;
    spline.bends[0] = 0.0;
    for (int i = 1; i < spline.last; ++i) {
        vec2 before = spline.knots[i] - spline.knots[i - 1];
        vec2 after = spline.knots[i + 1] - spline.knots[i];
        float pivot = 2.0 * (before.x + after.x) - before.x * coupling[i - 1];
        float kink = after.y / after.x - before.y / before.x;
        coupling[i] = after.x / pivot;
        spline.bends[i] = (kink - before.x * spline.bends[i - 1]) / pivot;
    }
    spline.bends[spline.last] = 0.0;
    for (int i = spline.last - 1; i > 0; --i) {
        spline.bends[i] -= coupling[i] * spline.bends[i + 1];
    }
}

float cubic(vec2 left, vec2 right, vec2 bends, float x) {
    float width = right.x - left.x;
    float t = (x - left.x) / width;
    float sag = t * (1.0 - t) * width * width * dot(bends, vec2(2.0 - t, 1.0 + t));
    return clamp(mix(left.y, right.y, t) - sag, 0.0, 1.0);
}

// GPUImage rounds down to whole levels. The allowance is for one that falls just short.
float truncated(float value) {
    return pxw_gpuimage ? floor(255.0 * value + 2e-4) * level : value;
}

// GPUImage's table is black before the first knot and white after the last. `y` is the curve at
// `x`, which is `lag` short of the entry.
float gpuimage_entry(float x, float y, float lag, vec2 first, vec2 last) {
    float past_end = round(255.0 * (x - truncated(last.x)));
    if (round(255.0 * (x - truncated(first.x))) < 0.0) return 0.0;
    if (past_end == 0.0) y = last.y - (last.x - x);
    return past_end > 0.0 ? 1.0 : truncated(clamp(y + lag, 0.0, 1.0));
}

// Sends levels[first] up to levels[end - 1] through a curve.
void bend_levels(vec2 points[max_points], int count, int first, int end) {
    Spline spline;
    spline.last = -1;
    for (int i = 0; i < count; ++i) {
        add_knot(spline, points[i]);
    }
    pxw_require(spline.last > 0);  /// Each curve needs at least two points with different inputs.
    fit(spline);

    vec2 start = spline.knots[0], finish = spline.knots[spline.last];
    float lag = pxw_gpuimage && truncated(start.x) > 0.0 ? level : 0.0;
    for (int i = first; i < end; ++i) {
        float x = pxw_gpuimage ? truncated(levels[i] - lag) : clamp(levels[i], start.x, finish.x);
        int k = 0;
        while (k + 1 < spline.last && truncated(spline.knots[k + 1].x) <= x) {
            ++k;
        }
        vec2 bends = vec2(spline.bends[k], spline.bends[k + 1]);
        float y = cubic(spline.knots[k], spline.knots[k + 1], bends, x);
        levels[i] = pxw_gpuimage ? gpuimage_entry(x, y, lag, start, finish) : y;
    }
}

void setup() {
    for (int i = 0; i < 3 * 256; ++i) {
        levels[i] = float(i & 255) / 255.0;
    }
    bend_levels(red_control_points, red_control_points_count, 0, 256);
    bend_levels(green_control_points, green_control_points_count, 256, 512);
    bend_levels(blue_control_points, blue_control_points_count, 512, 768);
    bend_levels(rgb_composite_control_points, rgb_composite_control_points_count, 0, 768);
}

float read_levels(int first, float c) {
    float place = clamp(pxw_gpuimage ? 256.0 * c - 0.5 : 255.0 * c, 0.0, 255.0);
    int below = min(int(place), 254);
    return mix(levels[first + below], levels[first + below + 1], place - float(below));
}

vec4 apply(vec4 c) {
    return vec4(read_levels(0, c.r), read_levels(256, c.g), read_levels(512, c.b), c.a);
}
