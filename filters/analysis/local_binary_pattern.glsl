/// Describes texture as an 8-bit grey, with a bit for each neighbour that is at least as red. Bit 0
/// is the top right one, and the rest follow anticlockwise.
/// Alpha: premultiplied. GPUImage: GPUImageLocalBinaryPatternFilter.

uniform sampler2D source;  /// The picture, of which only red is read.

#include "binary_pattern.glsl"
#include "drawing.glsl"
#include "neighbors.glsl"

vec4 apply() {
    return drawn_grey(binary_pattern(red_around(source, pxw_pixel)), kept_alpha(source, pxw_pixel));
}
