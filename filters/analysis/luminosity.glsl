/// Reports the mean luminance, and passes the picture on unchanged.
/// GPUImage: GPUImageLuminosity.
/// Input: source. The picture.
/// Result: float luminosity. The luminance of average_color, so clear pixels do not count.
/// Graph: [0]null[out:0];[0]reduce=mean_color,self[out:1]
/// Data.

#include "luma.glsl"

vec4 apply(vec4 mean) {
    return vec4(vec3(luma(mean.rgb)), 1.0);
}
