/// Fills a picture with smooth gradient noise between two colours.
/// GPUImage: GPUImagePerlinNoiseFilter.

uniform sampler2D source;  /// Gives only the size, if output_size is unset. Optional.

uniform float scale = 8.0;  /// Cells of noise across and down. The pattern repeats after 289.
                            /// Range: 1 to 30. Limits: -1000000 to 1000000.
uniform vec4 color_start = vec4(0.0, 0.0, 0.0, 1.0);   /// For the lowest noise. Range: 0 to 1.
                                                       /// Control: color.
uniform vec4 color_finish = vec4(1.0, 1.0, 1.0, 1.0);  /// For the highest. Range: 0 to 1.
                                                       /// Control: color.

#include "canvas.glsl"

const int period = 289;

// The corner (i, j) has the gradient at shuffled[i] + j. Both run on, so that no index wraps.
int shuffled[period + 1];
vec2 gradients[2 * period];

int shuffle(int k) {
    return (34 * k + 1) * k % period;
}

void setup() {
    for (int k = 0; k <= period; ++k) {
        shuffled[k] = shuffle(k);
    }
    for (int k = 0; k < 2 * period; ++k) {
        float t = 2.0 * float(shuffle(k) % 41) / 41.0 - 1.0;
        vec2 direction = vec2(t - floor(t + 0.5), abs(t) - 0.5);
        // A tangent of 1 / sqrt stands in for normalising, and is part of the pattern.
        gradients[k] = direction * (1.79284291 - 0.85373472 * dot(direction, direction));
    }
}

// The noise that the two corners on one side of a cell give.
float side(int upper, vec2 offset, float fade) {
    return mix(dot(gradients[upper], offset), dot(gradients[upper + 1], offset - vec2(0.0, 1.0)),
               fade);
}

vec4 apply() {
    vec2 whole = floor(scale * pxw_uv);
    vec2 f = scale * pxw_uv - whole;
    ivec2 cell = ivec2(whole - float(period) * floor((whole + 0.5) * (1.0 / float(period))));
    vec2 fade = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    float left = side(shuffled[cell.x] + cell.y, f, fade.y);
    float right = side(shuffled[cell.x + 1] + cell.y, f - vec2(1.0, 0.0), fade.y);
    return mix(color_start, color_finish, 1.15 * mix(left, right, fade.x) + 0.5);
}
