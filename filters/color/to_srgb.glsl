/// Converts to the transfer curve of sRGB, and keeps the primaries. The input's tag names its
/// curve, and with no tag it is linear light.

#include "transfer.glsl"

int output_transfer() {
    require_known_transfer(pxw_input_transfer);
    return PXW_TRANSFER_SRGB;
}

vec4 apply(vec4 c) {
    if (pxw_input_transfer == PXW_TRANSFER_SRGB) return c;
    return vec4(from_linear(to_linear(c.rgb, pxw_input_transfer), PXW_TRANSFER_SRGB), c.a);
}
