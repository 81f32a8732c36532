/// Makes a pixel white if it is at least 0.01 and the 3x3 pixels round it add up to at least 1.5,
/// and otherwise black. This keeps the faint edges that touch firm ones.
/// Alpha: premultiplied. GPUImage: GPUImageWeakPixelInclusionFilter.

uniform sampler2D source;  /// The picture, of which only red is read.

#include "drawing.glsl"
#include "neighbors.glsl"
#include "ridge.glsl"

vec4 apply() {
    bool is_edge = is_supported(red_around(source, pxw_pixel));
    return drawn_grey(float(is_edge), kept_alpha(source, pxw_pixel));
}
