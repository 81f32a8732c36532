/// Smooths but keeps edges: a mean over a disc, in which a pixel counts for less the further away
/// it is and the more it differs from the centre.
/// Alpha: premultiplied. Channelwise.

const int max_radius = 100;

uniform sampler2D source;  /// The picture. Taps: 13.

uniform int kernel_size = 5;         /// The disc's width in pixels; an even one counts as the next
                                     /// odd one. Range: 1 to 20. Limits: 1 to 201.
uniform float sigma_spatial = 10.0;  /// The standard deviation of distance, in pixels.
                                     /// Range: 1 to 100. Limits: 0 to inf.
uniform float sigma_color = 10.0;    /// That of the difference, summed over the channels, in levels
                                     /// of 255. Range: 1 to 100. Limits: 0 to inf.

int half_widths[max_radius];

void setup() {
    int radius = kernel_size / 2;
    for (int y = 0; y < radius; ++y) {
        half_widths[y] = int(sqrt(float(radius * radius - y * y) + 0.5));
    }
}

// Times a distance squared, this is the logarithm to base 2 of a Gaussian.
float falloff(float sigma) {
    return -0.72134752 / max(sigma * sigma, 1e-20);
}

void add_tap(vec4 c, vec4 center, float nearness, inout vec4 shift, inout float total) {
    vec4 gap = c - center;
    bool is_gray = (pxw_input_format & PXW_CHANNELS_MASK) == PXW_GRAY;
    float difference = is_gray ? abs(gap.r) : abs(gap.r) + abs(gap.g) + abs(gap.b) + abs(gap.a);
    float weight = exp2(difference * difference * falloff(sigma_color / 255.0) + nearness);
    shift += weight * gap;
    total += weight;
}

vec4 apply() {
    vec4 center = texelFetch(source, pxw_pixel, 0);
    vec4 shift = vec4(0.0);
    float total = 1.0;
    // A quarter of the disc, turned four ways.
    for (int y = 0; y < kernel_size / 2; ++y) {
        for (int x = 1; x <= half_widths[y]; ++x) {
            float nearness = float(x * x + y * y) * falloff(sigma_spatial);
            add_tap(texelFetch(source, pxw_pixel + ivec2(x, y), 0), center, nearness, shift, total);
            add_tap(texelFetch(source, pxw_pixel - ivec2(x, y), 0), center, nearness, shift, total);
            ivec2 turned = ivec2(-y, x);
            add_tap(texelFetch(source, pxw_pixel + turned, 0), center, nearness, shift, total);
            add_tap(texelFetch(source, pxw_pixel - turned, 0), center, nearness, shift, total);
        }
    }
    return center + shift / total;
}
