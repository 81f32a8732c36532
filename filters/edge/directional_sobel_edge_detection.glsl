/// Gives an opaque map of the Sobel gradient. Red is its size. Green and blue are the nearest of
/// eight directions, across and down: 0 for backwards, 0.5 for neither and 1 for forwards.
/// Alpha: premultiplied. GPUImage: GPUImageDirectionalSobelEdgeDetectionFilter.

uniform sampler2D source;  /// The picture, of which only red is read.

#include "gradient.glsl"

vec4 apply() {
    vec2 slope = sobel(red_around(source, pxw_pixel));
    vec2 direction = mix(vec2(0.0), sign(slope), compass_axes(slope));
    bool is_flat = direction == vec2(0.0);
    vec4 map = vec4(length(slope), 0.5 * direction + 0.5, 1.0);
    return zero_in_gpuimage(map, bvec4(false, is_flat, is_flat, false));
}
