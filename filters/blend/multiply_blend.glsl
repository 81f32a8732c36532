/// Multiplies the two layers, which darkens; white changes nothing.
/// Alpha: premultiplied. GPUImage: GPUImageMultiplyBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return composite(base, top, base.rgb * top.rgb);
}
