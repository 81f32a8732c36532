// GPUImage's keyer, which measures distance in the plane of red and blue chroma.

#include "smooth_step.glsl"

uniform float threshold_sensitivity = 0.4;  /// Colours this near to the key are removed.
                                            /// Range: 0 to 1.
uniform float smoothing = 0.1;              /// Those that much further are kept, and those between
                                            /// fade. Range: 0 to 1.
uniform vec3 color_to_replace = vec3(0.0, 1.0, 0.0);  /// The key. Range: 0 to 1. Control: color.

// How much of a colour is kept, from 0 to 1.
float kept_share(vec3 c) {
    vec3 gap = c - color_to_replace;
    vec2 chroma = vec2(0.7132, 0.5647) * (gap.rb - dot(gap, vec3(0.2989, 0.5866, 0.1145)));
    return smooth_step(threshold_sensitivity, threshold_sensitivity + smoothing, length(chroma));
}
