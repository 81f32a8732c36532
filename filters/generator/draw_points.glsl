/// Marks points on a picture with squares. A point outside it marks the nearest edge.
/// Input: source. The picture, which keeps its alpha.
/// Graph: self[marks];
/// Graph: [0][marks]paint_marks=color=$color

#include "marks.glsl"

uniform vec2 points[most_entries];  /// Each as fractions of the width and height. Range: 0 to 1.
                                    /// Control: point.
uniform int points_count;
uniform int radius = 1;  /// The side of a square in pixels; 0 counts as 1.
                         /// Range: 1 to 20. Limits: 0 to 1000.
uniform vec4 color = vec4(1.0, 0.0, 0.0, 1.0);  /// Mixed in by its alpha, once where squares
                                                /// overlap. Range: 0 to 1. Control: color.

ivec2 size;

void setup() {
    size = pxw_input_size;
}

ivec2 output_size() {
    return size;
}

ivec2 work_size() {
    return ivec2(point_lanes, row_lanes);
}

void scatter(ivec2 worker) {
    int side = max(radius, 1);
    for (int row = worker.y; row < side; row += row_lanes) {
        for (int point = worker.x; point < points_count; point += point_lanes) {
            ivec2 corner = square_around(points[point], side, size);
            for (int column = 0; column < side; ++column) {
                pxw_count(clamp(corner + ivec2(column, row), ivec2(0), size - 1), 1);
            }
        }
    }
}
