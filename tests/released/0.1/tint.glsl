/// Multiplies the colour.
/// Alpha: straight.

#include "product.inc"

uniform vec3 gain = vec3(1.0);  /// For each channel. Range: 0 to 2. Limits: 0 to inf.
                                /// Control: color.
uniform int mode = 1;           /// Values: off, on. Structural.

vec3 factor;

void setup() {
    factor = mode == 1 ? gain : vec3(1.0);
}

vec4 apply(vec4 c) {
    return product(c, factor);
}
