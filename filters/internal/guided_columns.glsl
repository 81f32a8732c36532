/// For each column of the guided filter's box, its mean and the three rows of its factor R.
/// Internal. Data.

#include "guided.glsl"

uniform sampler2D source;  /// The guide in its colour and the signal in its alpha. Taps: 20.

uniform float eps = 1e-6;  /// Added to the guide's variances.

const ivec2 down = ivec2(0, 1);

vec4 apply(out vec4 red, out vec4 green, out vec4 blue) {
    vec4 mean = box_mean(source, pxw_pixel, down);
    vec2 ridge = vec2(sqrt(eps * float(size)), 0.0);
    vec4 triangle[3] = vec4[](ridge.xyyy, ridge.yxyy, ridge.yyxy);
    for (int i = 0; i < size; ++i) {
        absorb(triangle, box_tap(source, pxw_pixel, down, i) - mean, 0);
    }
    red = triangle[0];
    green = triangle[1];
    blue = triangle[2];
    return mean;
}
