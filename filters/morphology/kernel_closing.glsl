/// Fills dark or clear holes: `kernel_dilation`, then `kernel_erosion`. An even side shifts the
/// picture one pixel right and down.
/// Channelwise.
/// Input: source. The picture.
/// Graph: color_window=maximum:size=$size,color_window=minimum:size=$size

#include "morphology_size.glsl"
