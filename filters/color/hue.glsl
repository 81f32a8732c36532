/// Rotates colours round the grey axis of YIQ, which keeps their luminance.
/// GPUImage: GPUImageHueFilter.

uniform float hue = 90.0;  /// In degrees; red moves towards yellow. Range: -360 to 360.

// Each line gives one of Y, I and Q.
const mat3 to_yiq = mat3(0.299, 0.587, 0.114,
                         0.595716, -0.274453, -0.321263,
                         0.211456, -0.522591, 0.31135);
// Each line is the colour of one of them.
const mat3 from_yiq = mat3(1.0, 1.0, 1.0,
                           0.9563, -0.2721, -1.1070,
                           0.6210, -0.6474, 1.7046);

vec4 apply(vec4 c) {
    float angle = radians(mod(hue, 360.0));
    mat3 turn = mat3(1.0, 0.0, 0.0,
                     0.0, cos(angle), -sin(angle),
                     0.0, sin(angle), cos(angle));
    return vec4((from_yiq * turn * transpose(to_yiq)) * c.rgb, c.a);
}
