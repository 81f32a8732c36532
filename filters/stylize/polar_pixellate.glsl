/// Fills cells that are cut by rings round a point and by rays from it. Distances are fractions of
/// the width and height, so the rings have the picture's shape.
/// Alpha: any. GPUImage: GPUImagePolarPixellateFilter.

#include "aspect.glsl"
#include "pixels.glsl"

uniform sampler2D source;  /// The picture.

uniform vec2 center = vec2(0.5);       /// As fractions of the width and height. Range: 0 to 1.
                                       /// Control: point.
uniform vec2 pixel_size = vec2(0.05);  /// A cell's depth, in halves of the picture, and its angle
                                       /// in radians. 0 leaves either smooth. Range: -2 to 2.

// The multiple of `size` that starts the value's cell.
float cell_start(float value, float size) {
    if (abs(size) < position_tie) return value;
    return size * floor(value / size + position_tie / abs(size));
}

vec4 apply() {
    // In half pixels, the centre's own row and column are exactly 0, where the angle jumps.
    vec2 away = (vec2(2 * pxw_pixel + 1) - to_pixels(center, 2 * pxw_size)) / vec2(pxw_size);
    float reach = cell_start(length(away), pixel_size.x) + 0.03;
    float turn = away.y != 0.0 ? atan(away.y, away.x) : away.x < 0.0 ? radians(180.0) : 0.0;
    float angle = cell_start(turn, pixel_size.y);
    return texture(source, center + 0.5 * reach * vec2(cos(angle), sin(angle)));
}
