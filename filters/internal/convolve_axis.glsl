/// One pass of `separable`.
/// Internal. Alpha: premultiplied. Channelwise.

#include "axis.glsl"
#include "gpuimage.glsl"

uniform sampler2D source;  /// The picture. Taps: 4.

uniform int radius = 0;       /// Taps on each side. Range: 0 to 64. Limits: 0 to 3000.
uniform float weights[3001];  /// From the centre outwards. Range: 0 to 1.
uniform float spacing = 1.0;  /// Pixels between taps. Range: 0 to 4.
uniform bool as_gpuimage = false;  /// Under compatibility, each pass is rounded. Structural.

vec4 apply() {
    vec4 sum = vec4(0.0);
    if (spacing == 1.0) {
        for (int i = -radius; i <= radius; ++i) {
            sum += weights[abs(i)] * axis_tap(source, pxw_pixel, i);
        }
    } else {
        sum = weights[0] * axis_tap(source, pxw_pixel, 0);
        // As in GPUImage, two neighbouring taps become one linear tap at their centre of weight.
        for (int i = 1; i <= radius; i += 2) {
            float outer = i < radius ? weights[i + 1] : 0.0;
            float pair = weights[i] + outer;
            float offset = spacing * (float(i) + (pair != 0.0 ? outer / pair : 0.0));
            sum += pair * (axis_tap_between(source, pxw_pixel, offset) +
                           axis_tap_between(source, pxw_pixel, -offset));
        }
    }
    return as_gpuimage ? as_gpuimage_stores(sum) : sum;
}
