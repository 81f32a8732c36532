/// Adds the two layers, up to white.
/// Alpha: premultiplied. GPUImage: GPUImageAddBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return composite(base, top, min(top.rgb * base.a + base.rgb * top.a, top.a * base.a));
}
