/// Fills dark or clear holes: `rgb_dilation`, then `rgb_erosion`.
/// Channelwise. GPUImage: GPUImageRGBClosingFilter.
/// Input: source. The picture.
/// Graph: color_window=maximum:size=$size,color_window=minimum:size=$size

#include "morphology_radius.glsl"

void setup() {
    set_size();
}
