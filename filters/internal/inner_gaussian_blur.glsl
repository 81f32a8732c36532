/// gaussian_blur for the composites whose default deviation is not 2. GPUImage gives that deviation
/// its short radius only as a default.
/// Internal.
/// Input: source. The picture.
/// Graph: separable=radius=$radius:weights=$weights:spacing=$spacing:as_gpuimage=true

#include "blur.glsl"

uniform float blur_radius_in_pixels = 2.0;  /// As in gaussian_blur. Limits: 0 to 1000.
uniform vec2 spacing = vec2(1.0);           /// Pixels between taps, across and down.

void setup() {
    float deviation = floor(blur_radius_in_pixels + 0.5);
    radius = pxw_gpuimage && deviation == 2.0 ? 6 : gaussian_radius(deviation);
    fill_gaussian_weights(deviation);
}
