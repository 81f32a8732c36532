/// Smooths but keeps edges: a mean over a disc, in which a pixel counts for less the further away
/// it is and the more it differs from the centre.
/// Alpha: premultiplied. Channelwise.

#include "one_channel.glsl"

const int max_radius = 100;

uniform sampler2D source;  /// The picture. Taps: 13.

uniform int kernel_size = 5;         /// The disc's width in pixels; an even one counts as the next
                                     /// odd one. Range: 1 to 20. Limits: 1 to 201.
uniform float sigma_spatial = 10.0;  /// The standard deviation of distance, in pixels.
                                     /// Range: 1 to 100. Limits: 0 to inf.
uniform float sigma_color = 10.0;    /// That of the difference, summed over the channels, in levels
                                     /// of 255. Range: 1 to 100. Limits: 0 to inf.

int half_heights[max_radius + 1];

void setup() {
    int radius = kernel_size / 2;
    for (int x = 0; x <= radius; ++x) {
        half_heights[x] = int(sqrt(float(radius * radius - x * x) + 0.5));
    }
}

// Times a distance squared, this is the logarithm to base 2 of a Gaussian.
float falloff(float sigma) {
    return -0.72134752 / max(sigma * sigma, 1e-20);
}

float difference(vec4 gap) {
    bool is_gray = is_one_channel_input();
    return is_gray ? abs(gap.r) : abs(gap.r) + abs(gap.g) + abs(gap.b) + abs(gap.a);
}

vec4 apply() {
    vec4 center = texelFetch(source, pxw_pixel, 0);
    vec4 shift = vec4(0.0);
    float total = 0.0;
    int radius = kernel_size / 2;
    for (int x = -radius; x <= radius; ++x) {
        int half_height = half_heights[abs(x)];
        for (int y = -half_height; y <= half_height; ++y) {
            vec4 gap = texelFetch(source, pxw_pixel + ivec2(x, y), 0) - center;
            float apart = difference(gap);
            float nearness = float(x * x + y * y) * falloff(sigma_spatial);
            float weight = exp2(apart * apart * falloff(sigma_color / 255.0) + nearness);
            shift += weight * gap;
            total += weight;
        }
    }
    return center + shift / total;
}
