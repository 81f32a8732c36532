// A square given by its radius and spacings, as `size` and `spacing` for `window`.

#include "morphology_radius.glsl"

uniform float vertical_texel_spacing = 1.0;    /// Pixels between taps, down. Range: 0 to 4.
uniform float horizontal_texel_spacing = 1.0;  /// The same, across. Range: 0 to 4.

vec2 spacing;

void setup() {
    set_size();
    spacing = vec2(horizontal_texel_spacing, vertical_texel_spacing);
}
