/// Prepares a model's input in one pass, also from YUV: crops, scales as `scale` and Pillow do,
/// mirrors, and gives three planes of floats, each (c - mean) / std. Alpha is dropped first.
/// From YUV on `cpu`, `crop`, `scale` and `normalize` in a row are faster.
/// Data.

#include "grid.glsl"
#include "resampling.glsl"

// A pixel is read more than once, but this has the planner fuse light work into the taps.
uniform sampler2D source;  /// The picture. Taps: 1.

uniform int width = 224;   /// Columns in a plane. Range: 1 to 640. Limits: 1 to 1000000.
uniform int height = 224;  /// Rows in a plane. Range: 1 to 640. Limits: 1 to 1000000.

#include "tensor.glsl"

uniform ivec4 crop = ivec4(0);  /// Left, top, width and height in pixels; nothing outside is read.
                                /// A side of 0 reaches the picture's edge.
                                /// Range: 0 to 1920. Limits: 0 to 1000000.
uniform bool flip_x = false;    /// Mirrors the result, left for right.
uniform int method = 1;  /// The kernel, as for `scale`.
                         /// Values: area, bilinear, bicubic, lanczos, nearest.
uniform int mode = 0;    /// For a crop of another shape than the result: `stretch` distorts it,
                         /// `fit` adds bars of `color`, and `fill` cuts off both ends of one side.
                         /// Values: stretch, fit, fill.
uniform int shorter_side = 0;  /// If not 0, the crop is scaled so that its shorter side has this
                               /// length, and the result is its middle: torchvision's `Resize` and
                               /// then `CenterCrop`. Range: 0 to 640. Limits: 0 to 1000000.
uniform vec3 color = vec3(0.0);  /// Where the picture does not reach, before `mean` and `std`.
                                 /// Range: 0 to 1. Control: color.

const int stretch = 0, fit = 1;

ivec2 extent;  // Of the crop.
ivec2 scaled;  // The crop's size when it is scaled,
ivec2 offset;  // and where the result starts in that.
int kernel;
vec2 reach;
ivec2 taps;

// side * to / from, rounded down. A result that is too long for a picture is not exact.
int floor_in_proportion(int side, int to, int from) {
    float estimate = float(side) * float(to) / float(from);
    if (estimate > longest_side + 2.0) return 2 * int(longest_side);
    return divided(uint(side) * uint(to), from, estimate).whole;
}

ivec2 scaled_size() {
    if (shorter_side != 0) {
        int longer = floor_in_proportion(max(extent.x, extent.y), shorter_side,
                                         min(extent.x, extent.y));
        return extent.x <= extent.y ? ivec2(shorter_side, longer) : ivec2(longer, shorter_side);
    }
    ivec2 size = ivec2(width, height);
    if (mode == stretch) return size;
    ivec2 proportional = ivec2(in_proportion(extent.x, height, extent.y, 1),
                               in_proportion(extent.y, width, extent.x, 1));
    return mode == fit ? min(size, proportional) : max(size, proportional);
}

void setup() {
    ivec2 room = pxw_input_size - crop.xy;
    extent = mix(crop.zw, room, equal(crop.zw, ivec2(0)));
    bool is_inside = all(greaterThan(room, ivec2(0))) && all(lessThanEqual(extent, room));
    pxw_require(is_inside);  /// crop must lie inside the picture.
    pxw_require(shorter_side == 0 || mode == stretch);  /// Give shorter_side or mode, not both.
    scaled = scaled_size();
    pxw_require(max(scaled.x, scaled.y) <= longest_side);  /// Keeping the aspect ratio makes a side
                                                           /// of over 1,000,000 pixels.
    // As in torchvision, half of a cut is rounded to even, and half of a border down.
    ivec2 spare = scaled - ivec2(width, height);
    offset = mix((spare + ((spare >> 1) & 1)) >> 1, -(-spare >> 1), lessThan(spare, ivec2(0)));

    // The nearest pixel is the one tap of a kernel that is above 0 there.
    kernel = method == nearest ? bilinear : method;
    vec2 reduction = vec2(extent) / vec2(scaled);
    reach = vec2(reach_of(kernel, reduction.x), reach_of(kernel, reduction.y));
    taps = method == nearest ? ivec2(1) : min(ivec2(ceil(2.0 * reach)), extent);
}

ivec2 output_size() {
    return ivec2(width, height);
}

struct Window {
    int first;   // In the picture.
    float away;  // From the place to the first tap.
};

// The taps for a pixel of the scaled crop. They stay inside the crop, where those that are too far
// from the place weigh nothing.
Window window_at(int pixel, int axis) {
    int count = scaled[axis];
    int last = extent[axis] - taps[axis];
    Quotient place = source_place(clamp(pixel, 0, count - 1), count, extent[axis],
                                  ivec2(extent[axis], count));
    int is_late = int(place.remainder >= count && (taps[axis] & 1) == 0);
    int first = clamp(place.whole - taps[axis] / 2 + is_late, 0, last);
    float past_center = float(place.remainder - count) * (0.5 / float(count));
    return Window(crop[axis] + first, float(first - place.whole) - past_center);
}

// Pillow clamps whole numbers after each of its two passes.
vec3 in_bounds(vec3 c) {
    return pxw_input_bounded ? clamp(c, 0.0, 1.0) : c;
}

vec4 apply() {
    ivec2 pixel = ivec2(flip_x ? width - 1 - pxw_pixel.x : pxw_pixel.x, pxw_pixel.y) + offset;
    Window across = window_at(pixel.x, 0);
    Window down = window_at(pixel.y, 1);
    float row_total = 0.0;
    for (int i = 0; i < taps.x; ++i) {
        row_total += kernel_weight(kernel, reach.x, across.away + float(i));
    }
    float row_gain = 1.0 / row_total;

    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int j = 0; j < taps.y; ++j) {
        vec3 row = vec3(0.0);
        for (int i = 0; i < taps.x; ++i) {
            vec3 c = texelFetch(source, ivec2(across.first + i, down.first + j), 0).rgb;
            row += c * kernel_weight(kernel, reach.x, across.away + float(i));
        }
        float weight = kernel_weight(kernel, reach.y, down.away + float(j));
        sum += in_bounds(row * row_gain) * weight;
        total += weight;
    }
    bool is_covered = all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, scaled));
    return normalized(is_covered ? in_bounds(sum / total) : color);
}
