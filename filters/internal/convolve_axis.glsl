/// One pass of `separable`.
/// Internal. Alpha: premultiplied.

uniform sampler2D source;  /// The picture.

uniform bool vertical = false;  /// Down, not across. Structural.
uniform int radius = 0;         /// Taps on each side. Range: 0 to 64. Limits: 0 to 3000.
uniform float weights[3001];    /// From the centre outwards. Range: 0 to 1.
uniform float spacing = 1.0;    /// Pixels between taps. Range: 0 to 4.

vec4 apply() {
    ivec2 axis = vertical ? ivec2(0, 1) : ivec2(1, 0);
    vec4 sum = weights[0] * texelFetch(source, pxw_pixel, 0);
    if (spacing == 1.0) {
        for (int i = 1; i <= radius; ++i) {
            sum += weights[i] * (texelFetch(source, pxw_pixel + i * axis, 0) +
                                 texelFetch(source, pxw_pixel + (-i) * axis, 0));
        }
    } else {
        // As in GPUImage, two neighbouring taps become one bilinear tap at their centre of weight.
        vec2 stride = vec2(axis) * spacing / vec2(pxw_size);
        for (int i = 1; i <= radius; i += 2) {
            float outer = i < radius ? weights[i + 1] : 0.0;
            float pair = weights[i] + outer;
            vec2 offset = stride * (float(i) + (pair != 0.0 ? outer / pair : 0.0));
            sum += pair * (texture(source, pxw_uv + offset) + texture(source, pxw_uv - offset));
        }
    }
    return sum;
}
