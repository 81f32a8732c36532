/// Canny's gradient and thinning as GPUImage stores them, in 8 bits, which decides their ties.
/// Internal.
/// Input: source. Blurred luminance.
/// Graph: directional_sobel_edge_detection=$texel_width:$texel_height,
/// Graph: gpuimage_store,directional_non_maximum_suppression=$upper_threshold:$lower_threshold,
/// Graph: gpuimage_store

uniform float upper_threshold = 0.4;
uniform float lower_threshold = 0.1;

#include "neighbors.glsl"
