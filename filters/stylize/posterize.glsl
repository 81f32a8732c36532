/// Rounds each channel, alpha included, to a few evenly spaced levels.
/// Channelwise. GPUImage: GPUImagePosterizeFilter.

uniform int color_levels = 10;  /// Steps from black to white; there is one level more.
                                /// Range: 1 to 256. Limits: 1 to inf.

vec4 apply(vec4 c) {
    float steps = float(color_levels);
    return floor(c * steps + 0.5) / steps;
}
