/// Shrinks bright and opaque areas: each channel, alpha included, takes its minimum over a square.
/// Channelwise. GPUImage: GPUImageRGBErosionFilter.
/// Input: source. The picture.
/// Graph: color_window=minimum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
