/// One pass of `separable`.
/// Internal. Alpha: premultiplied.

uniform sampler2D source;  /// The picture.

uniform bool vertical = false;  /// Down, not across. Structural.
uniform int radius = 0;         /// Taps on each side. Range: 0 to 64. Limits: 0 to 3000.
uniform float weights[3001];    /// From the centre outwards. Range: 0 to 1.
uniform float spacing = 1.0;    /// Pixels between taps. Range: 0 to 4.

vec4 tap(int offset) {
    return texelFetch(source, pxw_pixel + offset * (vertical ? ivec2(0, 1) : ivec2(1, 0)), 0);
}

vec4 tap_between(float offset) {
    float within_reach = clamp(offset, -1e6, 1e6);
    float whole = floor(within_reach);
    return mix(tap(int(whole)), tap(int(whole) + 1), within_reach - whole);
}

vec4 apply() {
    vec4 sum = weights[0] * tap(0);
    if (spacing == 1.0) {
        for (int i = 1; i <= radius; ++i) {
            sum += weights[i] * (tap(i) + tap(-i));
        }
    } else {
        // As in GPUImage, two neighbouring taps become one linear tap at their centre of weight.
        for (int i = 1; i <= radius; i += 2) {
            float outer = i < radius ? weights[i + 1] : 0.0;
            float pair = weights[i] + outer;
            float offset = spacing * (float(i) + (pair != 0.0 ? outer / pair : 0.0));
            sum += pair * (tap_between(offset) + tap_between(-offset));
        }
    }
    return sum;
}
