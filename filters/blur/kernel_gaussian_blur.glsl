/// Blurs with a Gaussian whose number of taps and deviation are given separately.
/// Input: source. The picture.
/// Graph: [0]separable=radius=$radius:weights=$weights

#include "blur.glsl"

uniform int blur_radius = 4;  /// Taps on each side. Range: 1 to 16. Limits: 0 to 3000.
uniform float sigma = 0.0;    /// The standard deviation in pixels; 0 derives it from the radius.
                              /// Range: 0 to 8.

void setup() {
    radius = blur_radius;
    fill_gaussian_weights(sigma > 0.0 ? sigma : 0.3 * float(radius - 1) + 0.8);
}
