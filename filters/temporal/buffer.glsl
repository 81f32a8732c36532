/// Delays the picture by a number of frames. Until that many have come, it shows the current one.
/// Alpha: any. Channelwise. GPUImage: GPUImageBuffer.

uniform sampler2D earlier;  /// Past: current.

uniform int buffer_size = 1;  /// The delay in frames, each of which stays in the device's memory.
                              /// A change starts again. Range: 1 to 30. Limits: 1 to 100000.

int delay() {
    return buffer_size;
}

vec4 apply(vec4 current) {
    return pxw_frame < buffer_size ? current : texelFetch(earlier, pxw_pixel, 0);
}
