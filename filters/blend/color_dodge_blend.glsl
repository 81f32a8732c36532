/// Lightens the base by dividing it by the inverse of the top; black changes nothing.
/// Alpha: premultiplied. GPUImage: GPUImageColorDodgeBlendFilter.

#include "coverage.glsl"

vec4 apply(vec4 base, vec4 top) {
    return opaque_in_gpuimage(composite(base, top, dodge(base, top)));
}
