/// Grows bright areas: makes each pixel the grey of the highest red in a square around it.
/// GPUImage: GPUImageDilationFilter.
/// Input: source. The picture.
/// Graph: red_window=maximum:size=$size:spacing=$spacing

#include "morphology_spacing.glsl"
