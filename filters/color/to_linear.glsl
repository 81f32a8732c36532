/// Converts to linear light, in which blurs, scaling and blends mix as light does. The input's tag
/// names its curve, and with no tag it is sRGB. The result is not clamped.

#include "transfer.glsl"

int output_transfer() {
    require_known_transfer(pxw_input_transfer);
    return PXW_TRANSFER_LINEAR;
}

vec4 apply(vec4 c) {
    int transfer = pxw_input_transfer != 0 ? pxw_input_transfer : PXW_TRANSFER_SRGB;
    return vec4(to_linear(c.rgb, transfer), c.a);
}
