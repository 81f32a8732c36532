/// One pass of GPUImage's Lanczos filter, whose nine taps are the same at any scale.
/// Internal. Alpha: any. Channelwise.

#include "axis.glsl"
#include "gpuimage.glsl"

uniform sampler2D source;  /// The picture.

uniform ivec2 size = ivec2(1);  /// Of the result of both passes. Limits: 1 to 1000000.

const float weights[5] = float[](0.38026, 0.27667, 0.08074, -0.02612, -0.02143);

ivec2 output_size() {
    return with_along_axis(pxw_input_size, along_axis(size));
}

ivec4 output_scale() {
    return ivec4(pxw_input_size, output_size()).xzyw;
}

vec4 apply() {
    vec2 stride = vec2(with_along_axis(ivec2(0), 1)) / vec2(pxw_input_size);
    vec4 sum = vec4(0.0);
    for (int i = -4; i <= 4; ++i) {
        sum += weights[abs(i)] * texture(source, pxw_uv + float(i) * stride);
    }
    return vertical ? as_gpuimage_stores(sum) : sum;
}
