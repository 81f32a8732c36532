/// Draws the result of histogram as a bar chart, with red, green and blue bars added together.
/// GPUImage: GPUImageHistogramGenerator.

uniform sampler2D histogram;  /// Its middle row gives the heights, and 1 is the top. Table.

uniform vec4 background_color = vec4(0.0);  /// Where there is no bar. Range: 0 to 1.
                                            /// Control: color.

#include "canvas.glsl"

vec4 apply() {
    vec3 bars = step(1.0 - pxw_uv.y, texture(histogram, vec2(pxw_uv.x, 0.5)).rgb);
    float count = bars.r + bars.g + bars.b;
    return mix(background_color, vec4(bars, 1.0), pxw_gpuimage ? count : min(count, 1.0));
}
