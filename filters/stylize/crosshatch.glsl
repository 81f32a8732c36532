/// Shades with black diagonal lines on white: up to four sets, the more the darker a pixel is.
/// GPUImage: GPUImageCrosshatchFilter.

#include "aspect.glsl"
#include "luma.glsl"

uniform float cross_hatch_spacing = 0.03;  /// Between the lines of a set, as a fraction of the
                                           /// width. It is at least one pixel. Range: 0 to 0.1.
uniform float line_width = 0.003;          /// In the same units. Range: 0 to 0.02.

vec4 apply(vec4 c) {
    float spacing = max(cross_hatch_spacing, 1.0 / float(pxw_size.x));
    vec2 diagonals = pxw_uv.x + vec2(pxw_uv.y, -pxw_uv.y);
    vec4 phases = fract((diagonals.xyxy + position_tie) / spacing - vec4(0.0, 0.0, 0.5, 0.5));
    vec4 on_line = step(phases, vec4((line_width + 2.0 * position_tie) / spacing));
    vec4 is_dark_enough = step(luma(c.rgb), vec4(1.0, 0.75, 0.5, 0.3) - luma_tie);
    return vec4(vec3(dot(on_line, is_dark_enough) == 0.0), pxw_gpuimage ? 1.0 : c.a);
}
