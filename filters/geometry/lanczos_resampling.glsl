/// Resizes with a Lanczos kernel of two lobes, which widens with the reduction. `scale` has more
/// choices.
/// Alpha: any. Channelwise. GPUImage: GPUImageLanczosResamplingFilter.
/// Input: source. The picture.
/// Graph: resample=kernel=lanczos2:size=$size:across=$across:down=$down:enable=$follows_scale,
/// Graph: gpuimage_lanczos_axis=vertical=true:size=$size:enable=$is_fixed,
/// Graph: gpuimage_lanczos_axis=vertical=false:size=$size:enable=$is_fixed

uniform ivec2 output_size_;  /// Width and height in pixels; if unset, the input's.
                             /// Range: 1 to 256. Limits: 1 to 1000000.
uniform bool output_size_is_set;

ivec2 size;
ivec2 across;
ivec2 down;
bool follows_scale;
bool is_fixed;

void setup() {
    size = output_size_is_set ? output_size_ : pxw_input_size;
    across = ivec2(pxw_input_size.x, size.x);
    down = ivec2(pxw_input_size.y, size.y);
    is_fixed = pxw_gpuimage;
    follows_scale = !pxw_gpuimage;
}
