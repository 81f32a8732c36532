/// One pass of a jump flood: takes the nearest of the seeds that are recorded here and one jump
/// away. A jump that is longer than the picture is left out.
/// Internal. Alpha: any.
/// Input: records. The nearest seeds so far.
/// Graph: [0]self=enable=$is_needed

#include "flood.glsl"

uniform sampler2D records;  /// The nearest seeds so far.

uniform int jump = 1;  /// In pixels.

const ivec2 directions[9] =
    ivec2[](ivec2(0, 0), ivec2(1, -1), ivec2(0, -1), ivec2(-1, -1), ivec2(1, 1), ivec2(0, 1),
            ivec2(-1, 1), ivec2(-1, 0), ivec2(1, 0));

bool is_needed;

void setup() {
    is_needed = jump < max(pxw_input_size.x, pxw_input_size.y);
}

int output_format() {
    return PXW_RGBA16;
}

vec4 apply() {
    const float far = 1e30;
    vec2 nearest = vec2(0.0);
    float least = far;
    for (int i = 0; i < 9; ++i) {
        vec4 record = texelFetch(records, pxw_pixel + jump * directions[i], 0);
        vec2 away = seed_position(record) - vec2(pxw_pixel);
        float squared = has_seed(record) ? dot(away, away) : far;
        nearest = squared < least ? record.xy : nearest;
        least = min(least, squared);
    }
    return vec4(nearest, least < far, 1.0);
}
