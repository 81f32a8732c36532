/// Makes a pixel black if it is over 0.05 darker than its surroundings, and otherwise white. This
/// picks out ink under uneven light.
/// Input: source. The picture.
/// Graph: [0]grayscale[grey];
/// Graph: [grey]box_blur=$blur_radius_in_pixels[mean];
/// Graph: [grey][mean]self

uniform float blur_radius_in_pixels = 4.0;  /// The reach of the surroundings, rounded to an even
                                            /// number. Range: 0 to 24. Limits: 0 to 3000.

vec4 apply(vec4 grey, vec4 mean) {
    return vec4(vec3(step(mean.r - 0.05, grey.r)), pxw_gpuimage ? 1.0 : grey.a);
}
