/// The luminance of the picture over black, as one channel.
/// Internal. Alpha: premultiplied.

#include "gpuimage.glsl"
#include "luma.glsl"

int output_format() {
    return PXW_GRAY | PXW_F32;
}

vec4 apply(vec4 c) {
    return vec4(vec3(as_gpuimage_stores(luma(c.rgb))), 1.0);
}
