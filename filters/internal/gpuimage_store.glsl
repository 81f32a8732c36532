/// Rounds to 8 bits under GPUImage compatibility, and otherwise changes nothing.
/// Internal. Alpha: any. Channelwise.

int output_format() {
    return pxw_gpuimage ? PXW_RGBA8 : 0;
}

vec4 apply(vec4 c) {
    return c;
}
