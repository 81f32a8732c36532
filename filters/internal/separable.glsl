/// A symmetric convolution of premultiplied colour, down and then across.
/// Internal. Alpha: any.
/// Input: source. The picture.
/// Graph: [0]convolve_axis=vertical=true:radius=$radius:weights=$weights:spacing=$down,
/// Graph: convolve_axis=vertical=false:radius=$radius:weights=$weights:spacing=$across[convolved];
/// Graph: [0][convolved]self

uniform int radius = 0;            /// Taps on each side. Range: 0 to 64. Limits: 0 to 3000.
uniform float weights[3001];       /// From the centre outwards. Range: 0 to 1.
uniform vec2 spacing = vec2(1.0);  /// Pixels between taps, across and down. Range: 0 to 4.

float across;
float down;

void setup() {
    across = spacing.x;
    down = spacing.y;
}

// Premultiplying loses the colour of clear pixels, which a copy must keep.
vec4 apply(vec4 source, vec4 convolved) {
    return radius == 0 ? source : convolved;
}
