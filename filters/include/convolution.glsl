// Small convolutions of straight colour that keep alpha.

// How far a neighbour's colour is from the centre's. It counts less the fainter it is than the
// centre, so hidden colour leaves no fringe, and even translucency changes nothing.
vec3 difference(vec4 center, vec4 other) {
    float share = min(other.a * (1.0 / max(center.a, 1e-6)), 1.0);
    return (other.rgb - center.rgb) * (pxw_input_alpha == PXW_ALPHA_RAW ? 1.0 : share);
}

// The sum of the differences at an offset and at its three quarter turns.
vec3 four_differences(sampler2D image, ivec2 pixel, ivec2 offset) {
    vec4 c = texelFetch(image, pixel, 0);
    vec3 sum = difference(c, texelFetch(image, pixel + offset, 0));
    for (int turn = 1; turn < 4; ++turn) {
        offset = ivec2(-offset.y, offset.x);
        sum += difference(c, texelFetch(image, pixel + offset, 0));
    }
    return sum;
}
