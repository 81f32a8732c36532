/// Joins the results of `guided_columns` across the box, and fits the signal to the guide. Colour
/// holds the three slopes, and alpha the signal at black.
/// Internal. Data.

#include "guided.glsl"

uniform sampler2D means;  /// Of each column. Table. Taps: 20.
uniform sampler2D red;    /// The first row of its factor. Table. Taps: 10.
uniform sampler2D green;  /// The second. Table. Taps: 10.
uniform sampler2D blue;   /// The third. Table. Taps: 10.

const ivec2 across = ivec2(1, 0);

vec4 apply() {
    vec4 mean = box_mean(means, pxw_pixel, across);
    vec2 seed = vec2(1e-12, 0.0);  // Far under the root of any eps, and spares a test for 0.
    vec4 triangle[3] = vec4[](seed.xyyy, seed.yxyy, seed.yyxy);
    // The spread in the box is that within its columns and that among their means.
    for (int i = 0; i < size; ++i) {
        absorb(triangle, box_tap(red, pxw_pixel, across, i), 0);
        absorb(triangle, box_tap(green, pxw_pixel, across, i), 1);
        absorb(triangle, box_tap(blue, pxw_pixel, across, i), 2);
        absorb(triangle, sqrt(float(size)) * (box_tap(means, pxw_pixel, across, i) - mean), 0);
    }
    vec3 slopes;
    slopes.b = triangle[2].a / triangle[2].b;
    slopes.g = (triangle[1].a - triangle[1].b * slopes.b) / triangle[1].g;
    slopes.r = (triangle[0].a - dot(triangle[0].gb, slopes.gb)) / triangle[0].r;
    return vec4(slopes, mean.a - dot(slopes, mean.rgb));
}
