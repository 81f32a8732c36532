// What the passes of `window` share.

uniform int statistic = 0;  /// Values: mean, minimum, maximum. Structural.

const int mean = 0, minimum = 1, maximum = 2;

vec4 joined(vec4 a, vec4 b) {
    return statistic == mean ? a + b : statistic == minimum ? min(a, b) : max(a, b);
}

// The statistic of `count` pixels that were joined.
vec4 finished(vec4 total, int count) {
    return statistic == mean ? total / float(count) : total;
}
