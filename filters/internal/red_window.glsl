/// The minimum or maximum of the red that shows over a rectangle, as grey. Alpha is kept.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: [0]red_over_backdrop=$statistic,window=$statistic:$size:$spacing[extreme];
/// Graph: [0][extreme]self

#include "red_window.glsl"

vec4 apply(vec4 c, vec4 extreme) {
    float red = extreme.r;
    if (has_coverage()) {
        // The backdrop is taken out again, as far as it shows through the most opaque pixel.
        float coverage = abs(extreme.a - backdrop());
        red = coverage > 0.0 ? (red - backdrop() * extreme.a) / coverage : c.r;
        red = statistic == minimum ? min(red, c.r) : max(red, c.r);
    }
    return vec4(vec3(red), pxw_gpuimage ? 1.0 : c.a);
}
