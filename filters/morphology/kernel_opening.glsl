/// Removes bright or opaque specks: `kernel_erosion`, then `kernel_dilation`. An even side shifts
/// the picture one pixel right and down.
/// Channelwise.
/// Input: source. The picture.
/// Graph: color_window=minimum:size=$size,color_window=maximum:size=$size

#include "morphology_size.glsl"
