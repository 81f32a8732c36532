/// Fills dark holes: `dilation`, then `erosion`. The result is grey, from the red channel.
/// GPUImage: GPUImageClosingFilter.
/// Input: source. The picture.
/// Graph: red_window=maximum:size=$size:spacing=$spacing,
/// Graph: red_window=minimum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
