/// Blurs the inside of a circle, with nine taps down and then nine across. Its edge is hard.
/// GPUImage: GPUImageGaussianBlurPositionFilter.
/// Input: source. The picture.
/// Graph: circle_blur_axis=vertical=true:spacing=$down:center=$blur_center:radius=$blur_radius,
/// Graph: circle_blur_axis=vertical=false:spacing=$across:center=$blur_center:radius=$blur_radius

uniform float blur_size = 1.0;         /// Pixels between taps. Range: 0 to 4.
uniform vec2 blur_center = vec2(0.5);  /// The circle's centre, in widths on both axes, with 0.5 at
                                       /// the picture's middle. Range: 0 to 1.
                                       /// Control: point_in_widths.
uniform float blur_radius = 1.0;       /// Its radius, as a fraction of the width. Range: 0 to 1.

#include "axis_spacings.glsl"

float across;
float down;

void setup() {
    across = spacing_across(blur_size);
    down = spacing_down(blur_size);
}
