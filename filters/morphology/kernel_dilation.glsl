/// Gives each channel, alpha included, its maximum over a square of any side.
/// Channelwise.
/// Input: source. The picture.
/// Graph: color_window=maximum:size=$size

#include "morphology_size.glsl"
