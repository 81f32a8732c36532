/// Makes colours near a key clear, as for a green screen.
/// GPUImage: GPUImageChromaKeyFilter.

#include "chroma_key.glsl"

vec4 apply(vec4 c) {
    return vec4(c.rgb, c.a * kept_share(c.rgb));
}
