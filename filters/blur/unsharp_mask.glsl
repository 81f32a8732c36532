/// Sharpens by moving away from a blurred copy.
/// GPUImage: GPUImageUnsharpMaskFilter.
/// Input: source. The picture.
/// Graph: [0]inner_gaussian_blur=$blur_radius_in_pixels[soft];
/// Graph: [0][soft]self

uniform float blur_radius_in_pixels = 4.0;  /// As in gaussian_blur.
                                            /// Range: 0 to 24. Limits: 0 to 1000.
uniform float intensity = 1.0;              /// 1 changes nothing, more sharpens and less blurs.
                                            /// Range: 0 to 4.

vec4 apply(vec4 sharp, vec4 soft) {
    return vec4(sharp.rgb + (sharp.rgb - soft.rgb) * (intensity - 1.0), sharp.a);
}
