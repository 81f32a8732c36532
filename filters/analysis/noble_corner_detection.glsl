/// Marks corners as white on black and lists them, by Noble's measure: the determinant of the
/// structure tensor over its trace.
/// GPUImage: GPUImageNobleCornerDetectionFilter.
/// Input: source. The picture.
/// Result: vec2[] corners. Each as (x / width, y / height), in row-major order; at most 262,144.
/// Graph: find_corners=noble:$blur_radius_in_pixels:$sensitivity:$threshold

uniform float blur_radius_in_pixels = 2.0;  /// The window's deviation, as in gaussian_blur.
                                            /// Range: 0 to 8. Limits: 0 to 1000.
uniform float sensitivity = 5.0;            /// Multiplies the measure. Range: 0 to 10.
uniform float threshold = 0.2;              /// The lowest peak of it that is a corner.
                                            /// Range: 0.01 to 1.
