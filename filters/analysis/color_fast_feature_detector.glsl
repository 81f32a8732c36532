/// Runs color_fast_sampling_operation on the picture and a blurred copy. Alpha is an angle.
/// GPUImage: GPUImageColourFASTFeatureDetector.
/// Input: source. The picture.
/// Graph: [0]box_blur=$blur_radius_in_pixels[smoothed];
/// Graph: [0][smoothed]color_fast_sampling_operation

uniform float blur_radius_in_pixels = 3.0;  /// As in box_blur. Range: 0 to 12. Limits: 0 to 3000.
