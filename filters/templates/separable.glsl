/// A symmetric convolution of premultiplied colour, down and then across.
/// Internal.
/// Input: source. The picture.
/// Graph: convolve_twice=radius=$radius:weights=$weights:across=$across:down=$down:
/// Graph:     as_gpuimage=$as_gpuimage:amount=$acts

uniform int radius = 0;            /// Taps on each side. Range: 0 to 64. Limits: 0 to 3000.
uniform float weights[3001];       /// From the centre outwards. Range: 0 to 1.
uniform vec2 spacing = vec2(1.0);  /// Pixels between taps, across and down. Range: 0 to 4.
uniform bool as_gpuimage = false;  /// Under compatibility, each pass is rounded. Structural.

float across;
float down;
float acts;

void setup() {
    across = spacing.x;
    down = spacing.y;
    // Premultiplying loses the colour of clear pixels, which a radius of 0 must keep.
    acts = radius == 0 ? 0.0 : 1.0;
}
