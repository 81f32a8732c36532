/// Removes bright specks: `erosion`, then `dilation`. The result is grey, from the red channel.
/// GPUImage: GPUImageOpeningFilter.
/// Input: source. The picture.
/// Graph: red_window=minimum:size=$size:spacing=$spacing,
/// Graph: red_window=maximum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
