/// Gives the products of the Prewitt gradient (x, y) of luminance that corner detectors start from,
/// as the opaque colour (x², y², (xy + 1) / 2), clamped to the range from 0 to 1.
/// Alpha: premultiplied. GPUImage: GPUImageXYDerivativeFilter.

uniform sampler2D source;  /// The picture.

uniform float edge_strength = 1.0;  /// Multiplies the gradient. Range: 0 to 4.

#include "gradient.glsl"

vec4 apply() {
    vec2 slope = edge_strength * prewitt(luma_around(source, pxw_pixel));
    // The detectors' thresholds assume that strong edges saturate, so floats are clamped too.
    return vec4(clamp(vec3(slope * slope, 0.5 * slope.x * slope.y + 0.5), 0.0, 1.0), 1.0);
}
