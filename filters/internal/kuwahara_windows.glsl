/// `kuwahara` from the means of windows, at a cost that does not grow with the radius.
/// Internal. Alpha: premultiplied.
/// Input: source. The picture.
/// Graph: [0]kuwahara_moment=$radius:false:$origin, window=size=$window_size[means];
/// Graph: [0]kuwahara_moment=$radius:true:$origin, window=size=$window_size[squares];
/// Graph: [0][means][squares]self

#include "kuwahara.glsl"

uniform sampler2D means;    /// Of each window's colours. Table.
uniform sampler2D squares;  /// The mean of their squared lengths. Table.

uniform int radius = 3;  /// Pixels on each side.

// That of a variance, which here is the difference of two larger numbers.
const float rounding_error = 5e-7;

ivec2 window_size;
vec4 origin;

void setup() {
    window_size = ivec2(radius + 1);
    origin = vec4(0.5, 0.5, 0.5, 1.0);  // Opaque grey keeps the squares small, and so precise.
}

Quadrant quadrant_at(ivec2 pixel) {
    vec4 mean = texelFetch(means, pixel, 0);
    return Quadrant(origin + mean, texelFetch(squares, pixel, 0).r - dot(mean, mean));
}

vec4 apply(vec4 own) {
    Quadrant best = quadrant_at(pxw_pixel);
    best = calmer(best, quadrant_at(pxw_pixel + ivec2(radius, 0)), rounding_error);
    best = calmer(best, quadrant_at(pxw_pixel + radius), rounding_error);
    best = calmer(best, quadrant_at(pxw_pixel + ivec2(0, radius)), rounding_error);
    return painted(best, own.a);
}
