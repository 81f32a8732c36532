/// Replaces alpha with a one-channel picture, stretched to fit.
/// Input: source. Gives the colour and the size.
/// Input: matte. Gives the alpha. Of a colour picture, red counts. Table.

vec4 apply(vec4 source, vec4 matte) {
    return vec4(source.rgb, clamp(matte.r, 0.0, 1.0));
}
