/// Sharpens by moving each pixel away from its four neighbours.
/// GPUImage: GPUImageSharpenFilter.

#include "convolution.glsl"

uniform sampler2D source;  /// The picture.

uniform float sharpness = 0.0;  /// 0 changes nothing, and down to -0.2 softens. Range: -4 to 4.

vec4 apply() {
    vec3 color = texelFetch(source, pxw_pixel, 0).rgb;
    float alpha = texelFetch(source, pxw_pixel - ivec2(0, pxw_gpuimage ? 1 : 0), 0).a;
    return vec4(color - sharpness * four_differences(source, pxw_pixel, ivec2(1, 0)), alpha);
}
