/// Tones the picture brown, like an old print.
/// GPUImage: GPUImageSepiaFilter.

uniform float intensity = 1.0;  /// 0 changes nothing. Range: 0 to 1.

// Each line gives one channel.
const mat3 toning = mat3(0.3588, 0.7044, 0.1368,
                         0.2990, 0.5870, 0.1140,
                         0.2392, 0.4696, 0.0912);

vec4 apply(vec4 c) {
    return vec4(c.rgb * (mat3(1.0 - intensity) + toning * intensity), c.a);
}
