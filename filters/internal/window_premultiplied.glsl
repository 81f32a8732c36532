/// The steps of `color_window`.
/// Internal. Alpha: premultiplied. Channelwise.
/// Input: source. The picture.
/// Graph: self,window=statistic=$statistic:size=$size:spacing=$spacing

#include "window_parameters.glsl"

vec4 apply(vec4 c) {
    return c;
}
