// What the parts of `reduce` share.

const int sum = 0;
const int minimum = 1;
const int maximum = 2;
const int mean = 3;
const int mean_color = 4;

uniform int statistic = 0;  /// Values: sum, minimum, maximum, mean, mean_color. Structural.
