/// Grows bright and opaque areas: each channel, alpha included, takes its maximum over a square.
/// Channelwise. GPUImage: GPUImageRGBDilationFilter.
/// Input: source. The picture.
/// Graph: color_window=maximum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
