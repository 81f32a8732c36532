/// Lists the straight lines among a picture's edges. The result shows the peaks of
/// parallel_coordinate_line_transform that stand for them, as white on opaque black.
/// GPUImage: GPUImageHoughTransformLineDetector.
/// Input: source. The picture.
/// Result: vec2[] lines. Each as a slope and an intercept for line_generator; at most 262,144.
/// Graph: [0]luma_plane,canny_edge_detection=upper_threshold=$firm:lower_threshold=$faint,
/// Graph: parallel_coordinate_line_transform=$every_pixel,
/// Graph: thresholded_non_maximum_suppression=$line_detection_threshold,
/// Graph: list_marks[peaks][segments];
/// Graph: [0][segments]self[out:0];
/// Graph: [peaks]lines_of_peaks=$width[out:1]

#include "compaction.glsl"

uniform sampler2D segments;  /// From list_marks. Table.

uniform float line_detection_threshold = 0.12;  /// The fewest edge pixels on a line, over 510.
                                                /// It may pass 1. Range: 0.01 to 2.
uniform float edge_threshold = 0.0;  /// If above 0, the upper_threshold of canny_edge_detection,
                                     /// and four times its lower_threshold. Range: 0 to 1.

float firm;
float faint;
bool every_pixel;
float width;

void setup() {
    firm = edge_threshold > 0.0 && !pxw_gpuimage ? edge_threshold : 0.4;
    faint = 0.25 * firm;
    every_pixel = !pxw_gpuimage;
    width = float(pxw_input_size.x);
}

// The source gives the result its depth and colour tags.
vec4 apply(vec4 source) {
    return vec4(vec3(is_marked(segments, pxw_pixel)), 1.0);
}
