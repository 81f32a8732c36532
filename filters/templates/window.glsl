/// The mean, minimum or maximum of each channel, as it arrives, over a rectangle. An even side
/// reaches a pixel further up or left. At a spacing of 1 the cost does not grow with the size.
/// Other spacings need an odd side, and for a mean an even radius.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: [0]window_blocks=true:$statistic:$size:$spacing[heads][tails];
/// Graph: [0][heads][tails]window_axis=true:$statistic:$size:$spacing[columns];
/// Graph: [columns]window_blocks=false:$statistic:$size:$spacing[row_heads][row_tails];
/// Graph: [columns][row_heads][row_tails]window_axis=false:$statistic:$size:$spacing

#include "window_parameters.glsl"
