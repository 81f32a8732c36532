/// A running average of the frames, which fades in from black. What moves leaves a trail.
/// Alpha: premultiplied. Channelwise. GPUImage: GPUImageLowPassFilter.

uniform sampler2D average;  /// Past: result.

uniform float filter_strength = 0.5;  /// The share of the past in each frame. Range: 0 to 1.

int output_format() {
    return pxw_gpuimage ? PXW_RGBA8 : 0;
}

vec4 apply(vec4 c) {
    vec4 past = texelFetch(average, pxw_pixel, 0);
    if (pxw_frame == 0) past.a = pxw_gpuimage ? 1.0 : c.a;
    return mix(c, past, filter_strength);
}
