/// Shrinks bright areas: makes each pixel the grey of the lowest red in a square around it.
/// GPUImage: GPUImageErosionFilter.
/// Input: source. The picture.
/// Graph: red_window=minimum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
