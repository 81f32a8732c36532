/// Imitates a CGA screen: 200 by 320 cells, each black, white, cyan or magenta.
/// GPUImage: GPUImageCGAColorspaceFilter.

#include "cells.glsl"

uniform sampler2D source;  /// The picture.

const vec2 grid = vec2(200.0, 320.0);
const vec3 palette_after_black[3] =
    vec3[](vec3(1.0), vec3(1.0 / 3.0, 1.0, 1.0), vec3(1.0, 1.0 / 3.0, 1.0));
// Every grey is as near to cyan as to magenta. The earlier colour wins, however the sums round.
const float tie = 2e-6;

vec4 apply() {
    vec4 own = texelFetch(source, pxw_pixel, 0);
    vec2 corner = cell_index(pxw_pixel, vec2(pxw_size) / grid) / grid;
    vec3 c = visible_color(texture(source, corner), own);
    vec3 nearest = vec3(0.0);
    float best = 0.0;
    for (int i = 0; i < 3; ++i) {
        vec3 color = palette_after_black[i];
        // Half of what the squared distance is less than that to black.
        float nearness = dot(c, color) - 0.5 * dot(color, color);
        nearest = nearness > best + tie ? color : nearest;
        best = max(best, nearness);
    }
    return vec4(nearest, pxw_gpuimage ? 1.0 : own.a);
}
