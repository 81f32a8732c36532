/// `kuwahara`, tap by tap.
/// Internal. Alpha: premultiplied.

#include "kuwahara.glsl"

uniform sampler2D source;  /// The picture.

uniform int radius = 3;         /// Steps on each side. Structural.
uniform bool clockwise = true;  /// The order in which quadrants win a tie. Structural.

// GPUImage steps by the pixels of a picture of this size.
const ivec2 gpuimage_size = ivec2(768, 1024);

// Of the differences from the pixel's own colour, which are small where precision matters.
struct Sums {
    vec4 values;
    float squares;
};

void add(inout Sums total, Sums part) {
    total.values += part.values;
    total.squares += part.squares;
}

vec4 tap(ivec2 pixel, ivec2 offset) {
    if (!pxw_gpuimage || pxw_input_size == gpuimage_size) {
        return texelFetch(source, pixel + offset, 0);
    }
    vec2 uv = (vec2(pixel) + 0.5) / vec2(pxw_input_size);
    return texture(source, uv + vec2(offset) / vec2(gpuimage_size));
}

void add_tap(inout Sums total, ivec2 pixel, ivec2 offset, vec4 own) {
    vec4 gap = tap(pixel, offset) - own;
    if (pxw_gpuimage) gap.a = 0.0;
    add(total, Sums(gap, dot(gap, gap)));
}

void add_row(inout Sums left, inout Sums right, ivec2 pixel, int y, vec4 own) {
    Sums middle = Sums(vec4(0.0), 0.0);
    add_tap(middle, pixel, ivec2(0, y), own);
    add(left, middle);
    add(right, middle);
    for (int x = 1; x <= radius; ++x) {
        add_tap(left, pixel, ivec2(-x, y), own);
        add_tap(right, pixel, ivec2(x, y), own);
    }
}

Quadrant quadrant_of(Sums sums, vec4 own) {
    float share = 1.0 / float((radius + 1) * (radius + 1));
    vec4 mean = sums.values * share;
    return Quadrant(own + mean, sums.squares * share - dot(mean, mean));
}

vec4 apply() {
    vec4 own = texelFetch(source, pxw_pixel, 0);
    Sums top_left = Sums(vec4(0.0), 0.0);
    Sums top_right = top_left;
    add_row(top_left, top_right, pxw_pixel, 0, own);
    Sums bottom_left = top_left;
    Sums bottom_right = top_right;
    for (int y = 1; y <= radius; ++y) {
        add_row(top_left, top_right, pxw_pixel, -y, own);
        add_row(bottom_left, bottom_right, pxw_pixel, y, own);
    }
    Quadrant best = quadrant_of(top_left, own);
    best = calmer(best, quadrant_of(clockwise ? top_right : bottom_left, own), 0.0);
    best = calmer(best, quadrant_of(bottom_right, own), 0.0);
    best = calmer(best, quadrant_of(clockwise ? bottom_left : top_right, own), 0.0);
    return painted(best, own.a);
}
