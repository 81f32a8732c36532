/// Turns a plane of floats, such as a network's result, into a one-channel 8-bit mask.
/// Data.

uniform sampler2D tensor;  /// A one-channel frame. Its rows are read as one sequence, so it may
                           /// have any shape with as many values as the mask. Table.

uniform bool fp16 = false;  /// Reads 16-bit integers as the bits of half floats. A frame of floats
                            /// needs no setting. Structural.

#include "canvas.glsl"

void setup() {
    ivec2 size = canvas_size();
    int count = pxw_input_size.x * pxw_input_size.y;
    bool fits = count % size.x == 0 && count / size.x == size.y;
    pxw_require(fits);  /// output_size must have as many pixels as the tensor has values.
}

int output_format() {
    return PXW_GRAY8;
}

vec4 apply() {
    ivec2 at = pxw_pixel;
    if (pxw_size != pxw_input_size) {
        int index = at.y * pxw_size.x + at.x;
        at = ivec2(index % pxw_input_size.x, index / pxw_input_size.x);
    }
    float value = texelFetch(tensor, at, 0).r;
    if (fp16 && (pxw_input_format & PXW_SAMPLE_MASK) == PXW_U16) {
        value = unpackHalf2x16(uint(clamp(value, 0.0, 1.0) * 65535.0 + 0.5)).x;
    }
    return vec4(vec3(value), 1.0);
}
