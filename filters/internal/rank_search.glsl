/// `rank` for any radius and any values. Each round halves the range that holds the median, and
/// then shrinks it to the nearest values that occur.
/// Internal. Alpha: premultiplied. Channelwise.

uniform sampler2D source;  /// The picture. Taps: 500.

uniform int radius = 1;

const float huge = 3.4028234e38;
// Halving gets from the largest float to the smallest in fewer.
const int most_rounds = 300;

vec4 apply() {
    float half_of_taps = 0.5 * float((2 * radius + 1) * (2 * radius + 1));
    vec4 low = vec4(-huge);
    vec4 high = vec4(huge);
    vec4 pivot = clamp(texelFetch(source, pxw_pixel, 0), low, high);
    for (int i = 0; i < most_rounds && any(lessThan(low, high)); ++i) {
        vec4 count = vec4(0.0);
        vec4 below = vec4(-huge);
        vec4 above = vec4(huge);
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x) {
                vec4 c = texelFetch(source, pxw_pixel + ivec2(x, y), 0);
                bvec4 is_below = lessThanEqual(c, pivot);
                count += vec4(is_below);
                below = mix(below, max(below, c), is_below);
                above = mix(min(above, c), above, is_below);
            }
        }
        bvec4 holds_median = greaterThan(count, vec4(half_of_taps));
        low = mix(above, low, holds_median);
        high = mix(high, below, holds_median);
        pivot = 0.5 * low + 0.5 * high;
        pivot = mix(low, max(low, pivot), lessThan(pivot, high));
    }
    return low;
}
