/// Marks a mask, the first input, in opaque red on a picture. A pixel is marked where the mask is
/// not clear and its grey level or red channel is above 0.

uniform sampler2D picture;  /// It has the size of the mask.

void setup() {
    pxw_require(textureSize(picture, 0) == pxw_input_size);  /// The inputs must have one size.
}

vec4 apply(vec4 mask) {
    vec4 c = texelFetch(picture, pxw_pixel, 0);
    return min(mask.r, mask.a) > 0.0 ? vec4(1.0, 0.0, 0.0, 1.0) : c;
}
