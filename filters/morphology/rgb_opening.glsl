/// Removes bright or opaque specks: `rgb_erosion`, then `rgb_dilation`.
/// Channelwise. GPUImage: GPUImageRGBOpeningFilter.
/// Input: source. The picture.
/// Graph: color_window=minimum:size=$size,color_window=maximum:size=$size

#include "morphology_radius.glsl"

void setup() {
    set_size();
}
