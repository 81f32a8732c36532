/// The two passes of `separable`.
/// Internal.
/// Input: source. The picture.
/// Graph: convolve_axis=vertical=true:radius=$radius:weights=$weights:spacing=$down:
/// Graph:     as_gpuimage=$as_gpuimage,
/// Graph: convolve_axis=vertical=false:radius=$radius:weights=$weights:spacing=$across:
/// Graph:     as_gpuimage=$as_gpuimage

uniform int radius = 0;
uniform float weights[3001];
uniform float across = 1.0;
uniform float down = 1.0;
uniform bool as_gpuimage = false;  /// Structural.
