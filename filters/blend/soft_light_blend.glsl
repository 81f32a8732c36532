/// Gently darkens the base where the top is dark and lightens it where the top is light.
/// Alpha: premultiplied. GPUImage: GPUImageSoftLightBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return composite(base, top, soften(base, top));
}
