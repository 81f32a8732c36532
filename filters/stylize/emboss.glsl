/// Makes the picture look raised, as if lit from the top left.
/// GPUImage: GPUImageEmbossFilter.

uniform sampler2D source;  /// The picture.

uniform float intensity = 1.0;  /// 0 changes nothing. Range: 0 to 4.

#include "convolution.glsl"
#include "neighbors.glsl"

vec3 slope_along(ivec2 pixel, ivec2 offset) {
    vec4 c = texelFetch(source, pixel, 0);
    return difference(c, neighbor(source, pixel, offset)) -
           difference(c, neighbor(source, pixel, -offset));
}

vec4 apply() {
    vec4 c = texelFetch(source, pxw_pixel, 0);
    vec3 relief = 2.0 * slope_along(pxw_pixel, ivec2(1, 1)) + slope_along(pxw_pixel, ivec2(1, 0)) +
                  slope_along(pxw_pixel, ivec2(0, 1));
    return vec4(c.rgb + intensity * relief, c.a);
}
