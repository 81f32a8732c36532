/// The centroid of motion_detector, as a list of at most one.
/// Internal. Data.

uniform sampler2D mean;  /// The mean of its picture. Table.

ivec2 output_size() {
    return ivec2(2, 1);
}

vec4 apply() {
    vec4 moved = texelFetch(mean, ivec2(0), 0);
    if (moved.a <= 0.0) return vec4(0.0);
    return pxw_pixel.x == 0 ? vec4(1.0) : moved / moved.a;
}
