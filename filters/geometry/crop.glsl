/// Cuts out a rectangle. On pixel boundaries it is an exact copy; otherwise it is resampled and its
/// size is rounded down, to at least one pixel. Past the picture, it repeats the edge.
/// Alpha: any.

#include "pixels.glsl"

uniform sampler2D source;  /// The picture.

uniform vec4 crop_region = vec4(0.0, 0.0, 1.0, 1.0);  /// Left, top, width and height, as fractions
                                                      /// of the picture's width and height.
                                                      /// Range: 0 to 1. Limits: 0 to 1.

void setup() {
    pxw_require(min(crop_region.z, crop_region.w) > 0.0);  /// crop_region has no area.
}

ivec2 output_size() {
    return max(ivec2(to_pixels(crop_region.zw, pxw_input_size)), 1);
}

vec4 apply() {
    vec2 corner = to_pixels(crop_region.xy, pxw_input_size);
    if (corner == floor(corner) && to_pixels(crop_region.zw, pxw_input_size) == vec2(pxw_size)) {
        return texelFetch(source, pxw_pixel + ivec2(corner), 0);
    }
    return texture(source, crop_region.xy + pxw_uv * crop_region.zw);
}
