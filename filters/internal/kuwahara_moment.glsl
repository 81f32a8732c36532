/// Colours or their squared lengths, for `kuwahara_windows`. The picture grows by the radius, so
/// that the window round a pixel is the top left quadrant of that pixel of the source.
/// Internal. Alpha: premultiplied. Data.

uniform sampler2D source;  /// The picture.

uniform int radius = 3;        /// Pixels on each side.
uniform bool squared = false;  /// Gives the squared length, in one channel. Structural.
uniform vec4 origin;           /// What colours are measured from.

ivec2 output_size() {
    return pxw_input_size + radius;
}

int output_format() {
    return (squared ? PXW_GRAY : PXW_RGBA) | PXW_F32;
}

vec4 apply() {
    vec4 c = texelFetch(source, pxw_pixel - radius / 2, 0) - origin;
    return squared ? vec4(vec3(dot(c, c)), 1.0) : c;
}
