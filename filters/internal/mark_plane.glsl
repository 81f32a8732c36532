/// White where red is above 0 and the pixel is not clear, and otherwise black, as one byte.
/// Internal. Alpha: premultiplied.

int output_format() {
    return PXW_GRAY8;
}

vec4 apply(vec4 c) {
    return vec4(vec3(c.r > 0.0), 1.0);
}
