// What the two passes of `spline_enlarge` share.

#include "quadratic_spline.glsl"

uniform int factor = 2;  /// Pixels in a cell.
uniform int margin = 0;  /// Pixels before the picture that the cells cover.

// `axis` is (1, 0) or (0, 1).
vec4 enlarged(sampler2D cells, ivec2 pixel, ivec2 axis) {
    // The place in the cell comes from integers, to stay exact on very long sides.
    int place = pixel.x * axis.x + pixel.y * axis.y + margin;
    float per_pixel = 1.0 / float(factor);
    int cell = int((float(place) + 0.5) * per_pixel);
    vec3 weights = spline_weights((float(place - cell * factor) + 0.5) * per_pixel);
    ivec2 middle = pixel * axis.yx + cell * axis;
    return weights.x * texelFetch(cells, middle - axis, 0) +
           weights.y * texelFetch(cells, middle, 0) +
           weights.z * texelFetch(cells, middle + axis, 0);
}
