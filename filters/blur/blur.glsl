/// Blurs with a true Gaussian of any deviation, at a cost that does not grow with it.
/// Channelwise.
/// Input: source. The picture.
/// Graph: [0]spline_reduce=factor=$factor:repeat=$reductions:enable=$reduces,
/// Graph: separable=radius=$radius:weights=$weights[soft];
/// Graph: [soft][0]spline_enlarge=factor=$cell:margin=$margin:width=$width:enable=$reduces

#include "blur.glsl"
#include "quadratic_spline.glsl"

uniform float sigma = 4.0;  /// The standard deviation in pixels. Crossing 5, 42.5 or 642.5 may
                            /// compile. Range: 0 to 100. Limits: 0 to 10000.

// A wide blur runs on a reduced picture. With these two numbers, aliasing and the lost tails come
// to at most 0.18 of a level on each axis, whatever the picture.
const float least_sigma_in_cells = 2.5;
const float reach_in_sigmas = 3.5;

bool reduces;
int reductions;
int factor;
int cell;
int margin;
int width;

void setup() {
    // No one reduction is by more than 16, since few long loops would leave a GPU idle.
    int widest_cell = int(sigma / least_sigma_in_cells);
    reduces = widest_cell >= 2;
    reductions = widest_cell <= 16 ? 1 : widest_cell <= 256 ? 2 : 3;
    factor = int(pow(float(max(widest_cell, 1)) + 0.5, 1.0 / float(reductions)));

    width = pxw_input_size.x;
    cell = 1;
    margin = 0;
    float remaining = sigma;
    if (reduces) {
        float variance = sigma * sigma;
        for (int i = 0; i < reductions; ++i) {
            cell *= factor;
            margin += spline_margin * cell;
            variance -= spline_variance * float(cell * cell);
        }
        remaining = sqrt(variance / float(cell * cell) - spline_variance);
    }
    radius = int(reach_in_sigmas * remaining + 0.5);
    fill_gaussian_weights(remaining);
}
