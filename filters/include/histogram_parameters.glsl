#include "bins.glsl"

uniform int histogram_type = 3;        /// What is counted.
                                       /// Values: red, green, blue, rgb, luminance. Structural.
uniform int downsampling_factor = 16;  /// One pixel in this many is counted, in reading order.
                                       /// Range: 1 to 32. Limits: 1 to inf.
