// The parameters of `window`, for its passes and for the filters that wrap it.

uniform int statistic = 0;         /// Values: mean, minimum, maximum. Structural.
uniform ivec2 size = ivec2(1);     /// Taps across and down. Limits: 1 to 100001.
uniform vec2 spacing = vec2(1.0);  /// Pixels between them.

const int mean = 0, minimum = 1, maximum = 2;
