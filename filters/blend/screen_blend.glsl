/// Multiplies the inverses of the two layers, which lightens; black changes nothing.
/// Alpha: premultiplied. GPUImage: GPUImageScreenBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    return top + base * (1.0 - top);
}
