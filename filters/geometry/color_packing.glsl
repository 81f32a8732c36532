/// Packs the reds of each 2x2 block, row by row, into the four channels of one pixel. The result
/// is half as wide and high; an odd size is resampled.
/// Alpha: any. GPUImage: GPUImageColorPackingFilter.

uniform sampler2D source;  /// The picture.

ivec2 output_size() {
    return max(pxw_input_size / 2, 1);
}

float red_of_block(ivec2 block, ivec2 corner) {
    return texelFetch(source, 2 * block + corner, 0).r;
}

vec4 apply() {
    if (pxw_input_size == 2 * pxw_size) {
        return vec4(red_of_block(pxw_pixel, ivec2(0, 0)), red_of_block(pxw_pixel, ivec2(1, 0)),
                    red_of_block(pxw_pixel, ivec2(0, 1)), red_of_block(pxw_pixel, ivec2(1, 1)));
    }
    vec2 low = pxw_uv - 0.5 / vec2(pxw_input_size);
    vec2 high = pxw_uv + 0.5 / vec2(pxw_input_size);
    return vec4(texture(source, low).r, texture(source, vec2(high.x, low.y)).r,
                texture(source, vec2(low.x, high.y)).r, texture(source, high).r);
}
