/// The second pass of `spline_enlarge`.
/// Internal. Alpha: premultiplied. Channelwise.

#include "spline_enlarge.glsl"

uniform sampler2D original;  /// Gives the size, and is not read.
uniform sampler2D rows;      /// The widened picture. Taps: 16.

vec4 apply() {
    return enlarged(rows, pxw_pixel, ivec2(0, 1));
}
