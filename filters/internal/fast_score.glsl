/// The FAST-12 test: 0 for no corner, and otherwise the sum of the ring's absolute differences.
/// Internal. Alpha: any.

uniform sampler2D source;  /// Luminance.

uniform float threshold = 0.08;  /// What a difference must exceed. Range: 0 to 1.

int output_format() {
    return PXW_GRAY | PXW_F32;
}

// Whether 12 bits in a row are set, in a circle of 16.
bool has_arc(uint bits) {
    bits |= bits << 16;
    bits &= bits >> 1;
    bits &= bits >> 2;
    bits &= bits >> 4;
    return (bits & (bits >> 4)) != 0u;
}

vec4 apply() {
    const ivec2 half_ring[8] = {{0, -3}, {1, -3}, {2, -2}, {3, -1}, {3, 0}, {3, 1}, {2, 2}, {1, 3}};
    float center = texelFetch(source, pxw_pixel, 0).r;
    float least = threshold + 1e-6;  // A difference that ties with the threshold does not count.
    uint brighter = 0u, darker = 0u;
    float sum = 0.0;
    for (int i = 0; i < 16; ++i) {
        ivec2 offset = i < 8 ? half_ring[i & 7] : -half_ring[i & 7];
        float difference = texelFetch(source, pxw_pixel + offset, 0).r - center;
        brighter |= difference > least ? 1u << i : 0u;
        darker |= difference < -least ? 1u << i : 0u;
        sum += abs(difference);
    }
    // In whole sixteenths of a level, so that equal scores stay equal whatever the order of adding.
    float score = max(floor(sum * (16.0 * 255.0) + 0.5), 1.0);
    return vec4(vec3(has_arc(brighter) || has_arc(darker) ? score : 0.0), 1.0);
}
