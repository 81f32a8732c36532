/// The smoothing and sharpening of `beauty_face`.
/// Internal.
/// Input: mean. The picture, blurred.

uniform sampler2D source;  /// The picture. Taps: 5.

uniform float smoothing = 0.0;     /// Below 0, nothing is sharpened either.
uniform float sharpen = 0.0;       /// Half the gain on fine detail.
uniform float detail_gain = 7.07;  /// Scales the difference from the mean.

// Weights of 1, 2, 1 on both axes. Straight colour counts by its alpha.
vec3 softened(ivec2 pixel) {
    vec4 sum = vec4(0.0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec4 c = texelFetch(source, pixel + ivec2(x, y), 0);
            float cover = pxw_input_alpha == PXW_ALPHA_RAW ? 1.0 : c.a;
            sum += float((2 - abs(x)) * (2 - abs(y))) * cover * vec4(c.rgb, 1.0);
        }
    }
    return sum.a > 0.0 ? sum.rgb / sum.a : texelFetch(source, pixel, 0).rgb;
}

vec4 apply(vec4 mean) {
    vec4 c = texelFetch(source, pxw_pixel, 0);
    vec3 high = detail_gain * (c.rgb - mean.rgb);
    float detail = dot(min(high * high, 1.0), vec3(1.0 / 3.0));
    float skin = clamp(4.0 * (min(c.r, mean.r - 0.1) - 0.2), 0.0, 1.0);
    vec3 result = mix(c.rgb, mean.rgb, clamp(0.1 * smoothing * skin / (detail + 0.1), 0.0, 1.0));
    if (sharpen != 0.0 && smoothing >= 0.0) result += 2.0 * sharpen * (c.rgb - softened(pxw_pixel));
    return vec4(result, c.a);
}
