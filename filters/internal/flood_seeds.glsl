/// Starts a jump flood: each opaque pixel is its own nearest seed.
/// Internal. Alpha: any.

#include "flood.glsl"

int output_format() {
    return PXW_RGBA16;
}

vec4 apply(vec4 c) {
    return seed_record(pxw_pixel, c.a > 0.999);
}
