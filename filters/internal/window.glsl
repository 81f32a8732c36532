/// The mean, minimum or maximum of each channel, as it arrives, over a rectangle. An even one
/// reaches a pixel further up and left.
/// Internal. Alpha: any. Channelwise.
/// Input: source. The picture.
/// Graph: window_taps=statistic=$statistic:vertical=true:size=$size:spacing=$spacing,
/// Graph: window_taps=statistic=$statistic:vertical=false:size=$size:spacing=$spacing

uniform int statistic = 0;         /// Values: mean, minimum, maximum. Structural.
uniform ivec2 size = ivec2(1);     /// Taps across and down. Limits: 1 to 100001. Structural.
uniform vec2 spacing = vec2(1.0);  /// Pixels between them.
