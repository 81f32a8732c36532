/// The steps of `color_window`.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: self,window=statistic=$statistic:size=$size:spacing=$spacing
/// Alpha: premultiplied.

uniform int statistic = 0;  /// Values: mean, minimum, maximum.
uniform ivec2 size = ivec2(1);
uniform vec2 spacing = vec2(1.0);

vec4 apply(vec4 c) {
    return c;
}
