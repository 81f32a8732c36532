/// Takes the darker layer in each channel.
/// Alpha: premultiplied. GPUImage: GPUImageDarkenBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return opaque_in_gpuimage(composite(base, top, min(top.rgb * base.a, base.rgb * top.a)));
}
