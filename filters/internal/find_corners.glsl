/// The picture and the list of the corner detectors that work on gradients.
/// Internal.
/// Input: source. The picture.
/// Graph: [0]xy_derivative,gpuimage_store,
/// Graph: gaussian_blur=$blur_radius_in_pixels:enable=$is_exact,
/// Graph: gpuimage_gaussian_blur=$blur_radius_in_pixels:enable=$is_rounded,
/// Graph: corner_response=$measure:$sensitivity,
/// Graph: thresholded_non_maximum_suppression=$threshold[marks];
/// Graph: [0][marks]show_and_list_marks

uniform int measure = 0;  /// The formula. Values: harris, noble, shi_tomasi. Structural.
uniform float blur_radius_in_pixels = 2.0;
uniform float sensitivity = 1.0;
uniform float threshold = 0.2;

bool is_rounded, is_exact;

void setup() {
    is_rounded = pxw_gpuimage;
    is_exact = !pxw_gpuimage;
}
