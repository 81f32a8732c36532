/// Fills each cell of a Voronoi map with the picture's colour at the cell's seed.
/// Alpha: any. GPUImage: GPUImageVoronoiConsumerFilter.

#include "cells.glsl"

uniform sampler2D source;  /// The picture.
uniform sampler2D map;     /// What `jfa_voronoi` makes of seeds whose bytes are their positions:
    /// red is x mod 256, green is y mod 256, and blue is x / 256 + 8 (y / 256). Table.

uniform vec2 size_in_pixels = vec2(0.0);  /// The size that those positions refer to; 0 is the
                                          /// map's. Range: 0 to 2048. Limits: 0 to inf.

vec2 seed_at(ivec2 pixel, ivec2 size) {
    vec2 nearest = cell_index(pixel, vec2(size) / vec2(textureSize(map, 0)));
    ivec3 code = ivec3(clamp(texelFetch(map, ivec2(nearest), 0).rgb, 0.0, 1.0) * 255.0 + 0.5);
    return vec2(code.rg + 256 * ivec2(code.b & 7, code.b >> 3)) + 0.5;
}

vec2 seed_as_gpuimage_decodes(vec2 uv) {
    vec3 code = 256.0 * texture(map, uv).rgb;
    return code.rg + 256.0 * vec2(mod(code.b, 8.0), floor(code.b / 8.0));
}

vec4 apply() {
    vec2 size = mix(size_in_pixels, vec2(textureSize(map, 0)), equal(size_in_pixels, vec2(0.0)));
    vec2 seed = pxw_gpuimage ? seed_as_gpuimage_decodes(pxw_uv) : seed_at(pxw_pixel, pxw_size);
    return texture(source, seed / size);
}
