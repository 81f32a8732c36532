/// The picture and the list of the corner detectors that work on gradients.
/// Internal.
/// Input: source. The picture.
/// Graph: [0]xy_derivative,gpuimage_store,gaussian_blur=$blur_radius_in_pixels,
/// Graph: corner_response=$measure:$sensitivity,
/// Graph: thresholded_non_maximum_suppression=$threshold[marks];
/// Graph: [0][marks]show_and_list_marks

uniform int measure = 0;  /// The formula. Values: harris, noble, shi_tomasi. Structural.
uniform float blur_radius_in_pixels = 2.0;
uniform float sensitivity = 1.0;
uniform float threshold = 0.2;
