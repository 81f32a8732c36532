/// Smooths but keeps edges, with nine taps down and then nine across, each counting for less the
/// more it differs from the centre.
/// GPUImage: GPUImageBilateralFilter.
/// Input: source. The picture.
/// Graph: bilateral_axis=vertical=true:spacing=$down:strictness=$distance_normalization_factor,
/// Graph: gpuimage_store,
/// Graph: bilateral_axis=vertical=false:spacing=$across:strictness=$distance_normalization_factor

uniform float distance_normalization_factor = 8.0;  /// A tap whose colour is 1 over this away is
                                                    /// ignored. Range: 0 to 10.
uniform float texel_spacing_multiplier = 4.0;       /// Pixels between taps. Range: 0 to 8.

#include "axis_spacings.glsl"

float across;
float down;

void setup() {
    across = spacing_across(texel_spacing_multiplier);
    down = spacing_down(texel_spacing_multiplier);
}
