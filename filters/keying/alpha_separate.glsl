/// Gives alpha as a one-channel 8-bit picture.
/// Alpha: any. Data.

int output_format() {
    return PXW_GRAY8;
}

vec4 apply(vec4 c) {
    return vec4(c.aaa, 1.0);
}
