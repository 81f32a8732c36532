/// Makes a pixel white where the luminance on its two sides differs enough, and otherwise black.
/// Alpha: premultiplied. GPUImage: GPUImageThresholdEdgeDetectionFilter.

uniform sampler2D source;  /// The picture.

uniform float threshold = 0.25;     /// The least gradient that becomes white. Range: 0 to 1.
uniform float edge_strength = 1.0;  /// Multiplies the gradient. Range: 0 to 4.

#include "drawing.glsl"
#include "gradient.glsl"

vec4 apply() {
    vec2 slope = central_difference(luma_around(source, pxw_pixel));
    bool is_edge = is_steep(slope, edge_strength, threshold);
    return drawn_grey(float(is_edge), kept_alpha(source, pxw_pixel));
}
