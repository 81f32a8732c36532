/// Shows edges as white on black: the size of the Sobel gradient of luminance.
/// Alpha: premultiplied. GPUImage: GPUImageSobelEdgeDetectionFilter.

uniform sampler2D source;  /// The picture.

uniform float edge_strength = 1.0;  /// Multiplies the gradient. Range: 0 to 4.

#include "drawing.glsl"
#include "gradient.glsl"

vec4 apply() {
    float edge = edge_strength * length(sobel(luma_around(source, pxw_pixel)));
    float alpha = kept_alpha(source, pxw_pixel);
    return vec4(vec3(up_to_white(edge, alpha)), alpha);
}
