/// Compares each pixel with a ring of eight, three steps away. Colour is the ring's mean less the
/// pixel, halved, plus 0.5. Alpha is no opacity, but the direction in which the ring is brightest
/// in the channels that differ: 0.5 is to the right, 0.75 down, and 0 and 1 are to the left.
/// Alpha: any. GPUImage: GPUImageColourFASTSamplingOperation.

uniform sampler2D source;    /// The picture.
uniform sampler2D smoothed;  /// A blurred copy, which the ring is read from.

#include "gpuimage.glsl"
#include "neighbors.glsl"

vec3 over_black(vec4 c) {
    return pxw_input_alpha == PXW_ALPHA_STRAIGHT ? c.rgb * c.a : c.rgb;
}

vec3 ring(ivec2 pixel, ivec2 offset) {
    if (pxw_gpuimage) return over_black(neighbor(source, pixel, offset));
    if (textureSize(smoothed, 0) == pxw_input_size) {
        return over_black(neighbor(smoothed, pixel, offset));
    }
    return over_black(neighbor_between(smoothed, pixel, vec2(offset)));
}

vec4 apply() {
    vec3 sum = vec3(0.0), across = vec3(0.0), down = vec3(0.0);
    for (int x = 1; x <= 3; x += 2) {
        int y = 4 - x;
        vec3 top_left = ring(pxw_pixel, ivec2(-x, -y));
        vec3 top_right = ring(pxw_pixel, ivec2(x, -y));
        vec3 bottom_left = ring(pxw_pixel, ivec2(-x, y));
        vec3 bottom_right = ring(pxw_pixel, ivec2(x, y));
        sum += (top_left + top_right) + (bottom_left + bottom_right);
        across += float(x) * ((top_right - top_left) + (bottom_right - bottom_left));
        down += float(y) * ((bottom_left - top_left) + (bottom_right - top_right));
    }
    vec3 contrast = 0.125 * sum - over_black(texelFetch(source, pxw_pixel, 0));
    vec2 lean = vec2(dot(abs(contrast), across), dot(abs(contrast), down));
    // Rounding noise must not give a direction, nor choose between the two ends of the range.
    bvec2 leans = greaterThan(abs(lean), vec2(5e-7));
    float angle = leans.y ? atan(lean.y, lean.x) : leans.x && lean.x < 0.0 ? 3.14159265 : 0.0;
    vec4 feature = vec4(0.5 * contrast + 0.5, angle * (0.5 / 3.14159265) + 0.5);
    return zero_in_gpuimage(feature, bvec4(bvec3(false), length(contrast) < 1e-6));
}
