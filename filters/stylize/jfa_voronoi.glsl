/// Gives every pixel the colour of the nearest opaque one, by jump flooding. If those seeds hold
/// their own positions, the result is a map for `voronoi_consumer`.
/// Alpha: any. GPUImage: GPUImageJFAVoronoiFilter.
/// Input: seeds. A picture that is clear but for some opaque pixels.
/// Graph: [0]flood_seeds, flood_jump=1,
/// Graph: flood_jump=32768, flood_jump=16384, flood_jump=8192, flood_jump=4096,
/// Graph: flood_jump=2048, flood_jump=1024, flood_jump=512, flood_jump=256,
/// Graph: flood_jump=128, flood_jump=64, flood_jump=32, flood_jump=16,
/// Graph: flood_jump=8, flood_jump=4, flood_jump=2, flood_jump=1[nearest];
/// Graph: [0][nearest]self

// The jump of 1 before the halving ones removes nearly all of the errors of plain jump flooding.

#include "flood.glsl"

uniform sampler2D seeds;    /// The picture.
uniform sampler2D nearest;  /// Each pixel's nearest seed. Table.

uniform vec2 size_in_pixels = vec2(0.0);  /// The picture's size, which GPUImage has to be told, or
                                          /// 0. Range: 0 to 2048.

void setup() {
    bool fits = size_in_pixels == vec2(0.0) || size_in_pixels == vec2(pxw_input_size);
    pxw_require(fits);  /// size_in_pixels must be the picture's size, or 0.
    int side = max(pxw_input_size.x, pxw_input_size.y);
    pxw_require(side <= 65536);  /// The picture's sides must be at most 65536 pixels.
}

vec4 apply() {
    vec4 record = texelFetch(nearest, pxw_pixel, 0);
    return texelFetch(seeds, has_seed(record) ? ivec2(seed_position(record)) : pxw_pixel, 0);
}
