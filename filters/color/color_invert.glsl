/// Gives the negative.
/// GPUImage: GPUImageColorInvertFilter.

vec4 apply(vec4 c) {
    return vec4(1.0 - c.rgb, c.a);
}
