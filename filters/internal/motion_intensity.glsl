/// The intensity of motion_detector, from the mean of its picture.
/// Internal. Data.

vec4 apply(vec4 mean) {
    return mean.aaaa;
}
