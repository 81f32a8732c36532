/// `window` of premultiplied colour.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: window_premultiplied=statistic=$statistic:size=$size:spacing=$spacing:amount=$acts

uniform int statistic = 0;  /// Values: mean, minimum, maximum.
uniform ivec2 size = ivec2(1);
uniform vec2 spacing = vec2(1.0);

float acts;

void setup() {
    // Premultiplying loses the colour of clear pixels, which a window of one must keep.
    acts = size == ivec2(1) ? 0.0 : 1.0;
}
