/// Marks corners as white on black and lists them, by the FAST test: of the 16 pixels on a ring of
/// radius 3, 12 in a row are all brighter than the centre or all darker.
/// Alpha: any. GPUImage: GPUImageFASTCornerDetectionFilter.
/// Input: source. The picture.
/// Result: vec2[] corners. Each as (x / width, y / height), in row-major order; at most 262,144.
/// Graph: [0]luma_plane,fast_score=$threshold,self[marks];
/// Graph: [0][marks]show_and_list_marks

#include "peak.glsl"
#include "whole_neighbors.glsl"

uniform sampler2D scores;  /// From fast_score. Table.

uniform int detector_variant = 1;  /// The second keeps only the strongest of neighbouring corners.
                                   /// Values: contiguous_12, contiguous_12_suppressed. Structural.
uniform float threshold = 0.078431373;  /// How much brighter or darker; by default 20 levels.
                                        /// Range: 0 to 0.5. Limits: 0 to inf.

vec4 apply() {
    mat3 around = nearest_reds(scores, pxw_pixel);
    bool is_corner = detector_variant == 0 ? around[1][1] > 0.0 : is_peak(around);
    return vec4(vec3(is_corner), 1.0);
}
