/// Blurs along a line, with nine taps.
/// Alpha: premultiplied. Channelwise. GPUImage: GPUImageMotionBlurFilter.

#include "nine_taps.glsl"
#include "pixels.glsl"

uniform sampler2D source;  /// The picture. Taps: 17.

uniform float blur_size = 2.5;   /// Pixels between taps. Range: 0 to 10.
uniform float blur_angle = 0.0;  /// The line's direction, in degrees clockwise from level.
                                 /// Range: 0 to 180.

// The pixels that the bilinear taps on one side come to. Those with no weight are left out, which
// spares most of the reads along a row or a column.
int count;
ivec2 offsets[16];
float weights[16];

void setup() {
    float angle = radians(mod(blur_angle, 360.0));
    float aspect = pxw_gpuimage ? float(pxw_input_size.y) / float(pxw_input_size.x) : 1.0;
    vec2 stride = clamp(blur_size * aspect, -2e6, 2e6) * vec2(cos(angle), sin(angle));
    count = 0;
    for (int i = 1; i <= 4; ++i) {
        vec2 place = snap_to_whole(float(i) * stride, vec2(float(4 * i) * length(stride)));
        for (int corner = 0; corner < 4; ++corner) {
            vec2 pixel = floor(place) + vec2(corner & 1, corner >> 1);
            vec2 shares = 1.0 - abs(place - pixel);
            if (shares.x * shares.y > 0.0) {
                offsets[count] = ivec2(pixel);
                weights[count] = nine_tap_weights[i] * shares.x * shares.y;
                ++count;
            }
        }
    }
}

vec4 apply() {
    vec4 sum = nine_tap_weights[0] * texelFetch(source, pxw_pixel, 0);
    for (int i = 0; i < count; ++i) {
        sum += weights[i] * (texelFetch(source, pxw_pixel + offsets[i], 0) +
                             texelFetch(source, pxw_pixel - offsets[i], 0));
    }
    return sum;
}
