/// Gives each channel, alpha included, its minimum over a square of any side.
/// Channelwise.
/// Input: source. The picture.
/// Graph: color_window=minimum:size=$size

#include "morphology_size.glsl"
