// GPUImage's two-pass filters can each replace their spacing for one pass. Include this after the
// other parameters.

uniform float vertical_texel_spacing;  /// Replaces the spacing down. Range: 0 to 4.
uniform bool vertical_texel_spacing_is_set;
uniform float horizontal_texel_spacing;  /// Replaces the spacing across. Range: 0 to 4.
uniform bool horizontal_texel_spacing_is_set;

float spacing_across(float usual) {
    return horizontal_texel_spacing_is_set ? horizontal_texel_spacing : usual;
}

float spacing_down(float usual) {
    return vertical_texel_spacing_is_set ? vertical_texel_spacing : usual;
}
