/// How much like a corner each pixel is, as one channel.
/// Input: products. What xy_derivative gives, blurred.
/// Internal. Alpha: any.

uniform int measure = 0;          /// The formula. Values: harris, noble, shi_tomasi. Structural.
uniform float sensitivity = 1.0;  /// Multiplies it.

// GPUImage saturates, so a strong corner is a plateau and is found at that plateau's rim.
int output_format() {
    return pxw_gpuimage ? PXW_GRAY8 : PXW_GRAY | PXW_F32;
}

vec4 apply(vec4 products) {
    float xx = products.r, yy = products.g, xy = 2.0 * products.b - 1.0;
    float trace = xx + yy, det = xx * yy - xy * xy;
    float response = measure == 0   ? det - 0.04 * trace * trace
                     : measure == 1 ? (trace > 0.0 ? det / trace : 0.0)
                                    : trace - length(vec2(xx - yy, 2.0 * xy));
    return vec4(vec3(max(sensitivity * response, 0.0)), 1.0);
}
