/// Replaces each pixel's luminance by the share of pixels that are no brighter, and keeps its
/// chroma. Clear pixels are not counted. A one-channel picture stays so.
/// Input: source. The picture.
/// Graph: [0]count_bins=rounded_luminance,equalizing_curves[curves];[0][curves]self
/// Channelwise.

#include "bins.glsl"

uniform sampler2D curves;  /// Table.

vec4 apply(vec4 c) {
    float level = texelFetch(curves, ivec2(nearest_luminance_bin(c.rgb), 0), 0).r;
    return vec4(is_one_channel_input() ? vec3(level) : c.rgb + (level - luma(c.rgb)), c.a);
}
