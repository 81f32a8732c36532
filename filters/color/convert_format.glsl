/// Converts to floats, after which results are no longer clamped to the range from 0 to 1, or
/// clamps and rounds to 8 bits.
/// Alpha: any.

uniform int target = 0;  /// The format. Values: rgba32f, rgba8. Structural.

int output_format() {
    return target == 0 ? PXW_RGBA32F : PXW_RGBA8;
}

vec4 apply(vec4 c) {
    return c;
}
