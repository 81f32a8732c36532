// What the parts of `count_bins` share.

#include "bins.glsl"

uniform int quantity = 3;  /// Values: red, green, blue, rgb, luminance, rounded_luminance,
                           /// stored_channels, gray. Structural.
