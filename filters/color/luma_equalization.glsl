/// Replaces each pixel's luminance by the share of pixels that are no brighter, and keeps its
/// chroma. Clear pixels are not counted. A one-channel picture stays so.
/// Input: source. The picture.
/// Graph: [0]count_bins=rounded_luminance,equalizing_levels[levels];[0][levels]self
/// Channelwise.

#include "bins.glsl"

uniform sampler2D levels;  /// Table.

vec4 apply(vec4 c) {
    float level = texelFetch(levels, ivec2(nearest_luminance_bin(c.rgb), 0), 0).r;
    return vec4(is_one_channel_input() ? vec3(level) : c.rgb + (level - luma(c.rgb)), c.a);
}
