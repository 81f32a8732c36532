/// Resizes with one tap for each pixel. That is fast, but aliases when it reduces, which `scale`
/// does not.
/// Alpha: any. Channelwise.

#include "grid.glsl"

uniform sampler2D source;  /// The picture.

uniform int new_width = 1920;   /// In pixels. Range: 1 to 1920. Limits: 1 to 1000000.
uniform int new_height = 1080;  /// In pixels. Range: 1 to 1080. Limits: 1 to 1000000.
uniform bool linear = true;     /// Interpolates; otherwise it takes the nearest pixel.

ivec2 output_size() {
    return ivec2(new_width, new_height);
}

ivec4 output_scale() {
    return ivec4(pxw_input_size.x, new_width, pxw_input_size.y, new_height);
}

int nearest(int pixel, int count, int source_count) {
    return source_place(pixel, count, source_count, ivec2(source_count, count)).whole;
}

vec4 apply() {
    if (linear) return texture(source, pxw_uv);
    ivec2 at = ivec2(nearest(pxw_pixel.x, new_width, pxw_input_size.x),
                     nearest(pxw_pixel.y, new_height, pxw_input_size.y));
    return texelFetch(source, at, 0);
}
