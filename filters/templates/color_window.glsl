/// `window` of premultiplied colour.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: window_premultiplied=statistic=$statistic:size=$size:spacing=$spacing:amount=$acts

#include "window_parameters.glsl"

float acts;

void setup() {
    // Premultiplying loses the colour of clear pixels, which a window of one must keep.
    acts = size == ivec2(1) ? 0.0 : 1.0;
}
