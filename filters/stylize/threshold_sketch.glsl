/// Draws edges as solid black lines on white.
/// Alpha: premultiplied. GPUImage: GPUImageThresholdSketchFilter.

uniform sampler2D source;  /// The picture.

uniform float threshold = 0.25;     /// The least Sobel gradient that is drawn. Range: 0 to 1.
uniform float edge_strength = 1.0;  /// Multiplies the gradient. Range: 0 to 4.

#include "drawing.glsl"
#include "gradient.glsl"

vec4 apply() {
    bool is_line = is_steep(sobel(luma_around(source, pxw_pixel)), edge_strength, threshold);
    return drawn_grey(float(!is_line), kept_alpha(source, pxw_pixel));
}
