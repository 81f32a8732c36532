/// Divides the base by the top, up to white. A black top turns all but black to white.
/// Alpha: premultiplied. GPUImage: GPUImageDivideBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return composite(base, top, divide(base, top));
}
