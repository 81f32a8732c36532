/// Shows a second picture where the first has colours near a key, as for a green screen.
/// GPUImage: GPUImageChromaKeyBlendFilter.
/// Input: subject. The picture with the screen.
/// Input: background. What replaces the screen.

#include "chroma_key.glsl"

vec4 apply(vec4 subject, vec4 background) {
    float kept = kept_share(subject.rgb);
    float alpha = mix(background.a, subject.a, kept);
    // Each colour counts as much as it shows.
    bool is_weighed = pxw_input_alpha != PXW_ALPHA_RAW && alpha > 1e-6;
    float share = is_weighed ? kept * subject.a / alpha : kept;
    return vec4(mix(background.rgb, subject.rgb, share), alpha);
}
