/// Gives a Hough accumulator in parallel coordinates, where each straight line of the picture is a
/// peak. Each pixel whose red is above 0 and whose row-major index is even draws two strokes, which
/// add 1/255 to the pixels that they cover. The sums are floats and may pass 1.
/// GPUImage: GPUImageParallelCoordinateLineTransformFilter.
/// Input: source. The picture, such as the edges from canny_edge_detection.
/// Data.
/// Graph: line_votes=$even_only,self

uniform bool every_pixel = false;  /// Odd pixels vote too, and each vote counts half. Otherwise a
                                   /// vertical line in an odd column may get no votes.

bool even_only;

void setup() {
    even_only = !every_pixel;
}

int output_format() {
    return PXW_COUNTS;
}

vec4 apply(vec4 votes) {
    float level = votes.r * (every_pixel ? 0.5 / 255.0 : 1.0 / 255.0);
    return vec4(vec3(pxw_gpuimage ? min(level, 1.0) : level), 1.0);
}
