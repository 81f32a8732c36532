/// Lifts the shadows and darkens the highlights.
/// GPUImage: GPUImageHighlightShadowFilter.

uniform float shadows = 0.0;     /// Above 0 lifts them. Range: 0 to 1. Limits: -0.99 to inf.
uniform float highlights = 1.0;  /// Below 1 darkens them. Range: 0 to 1. Limits: -inf to 1.99.

vec4 apply(vec4 c) {
    float light = clamp(0.3 * (c.r + c.g + c.b), 0.0, 1.0);
    float from_black = pow(light, 1.0 / (1.0 + shadows));
    float from_white = pow(1.0 - light, 1.0 / (2.0 - highlights));
    float lift = clamp(from_black * (1.0 - 0.76 * from_black) - light, 0.0, 1.0);
    float cut = clamp(from_white * (1.0 - 0.8 * from_white) - (1.0 - light), 0.0, 1.0);
    return vec4(c.rgb * (1.0 + (lift - cut) / max(light, 1e-20)), c.a);
}
