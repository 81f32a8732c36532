/// Scales each channel's distance from mid-grey.
/// GPUImage: GPUImageContrastFilter.

uniform float contrast = 1.0;  /// 1 changes nothing. Range: 0 to 4.

vec4 apply(vec4 c) {
    return vec4(c.rgb * contrast + (0.5 - 0.5 * contrast), c.a);
}
