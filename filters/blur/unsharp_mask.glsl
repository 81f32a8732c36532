/// Sharpens by moving away from a blurred copy.
/// GPUImage: GPUImageUnsharpMaskFilter.
/// Input: source. The picture.
/// Graph: [0]separable=radius=$radius:weights=$weights[soft];
/// Graph: [0][soft]self

#include "blur.glsl"

uniform float blur_radius_in_pixels = 4.0;  /// As in gaussian_blur.
                                            /// Range: 0 to 24. Limits: 0 to 1000.
uniform float intensity = 1.0;              /// 1 changes nothing, more sharpens and less blurs.
                                            /// Range: 0 to 4.

void setup() {
    float deviation = floor(blur_radius_in_pixels + 0.5);
    radius = pxw_gpuimage && deviation == 2.0 ? 6 : gaussian_radius(deviation);
    fill_gaussian_weights(deviation);
}

vec4 apply(vec4 sharp, vec4 soft) {
    return vec4(sharp.rgb + (sharp.rgb - soft.rgb) * (intensity - 1.0), sharp.a);
}
