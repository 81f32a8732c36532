/// Draws a cross at each point, on a clear picture.
/// GPUImage: GPUImageCrosshairGenerator.
/// Input: source. Gives only the size, if output_size is unset. Optional.
/// Graph: [0]solid_color_generator=color=$ink:output_size=$output_size[ink];
/// Graph: self[marks];
/// Graph: [ink][marks]add_marks=most=$most

#include "marks.glsl"

uniform vec2 points[most_entries];  /// Each as fractions of the width and height. Range: 0 to 1.
                                    /// Control: point.
uniform int points_count;
uniform float crosshair_width = 5.0;  /// In pixels, rounded. The strokes are about a fifth of it.
                                      /// Range: 1 to 30. Limits: 0 to 1000.
uniform vec3 crosshair_color = vec3(0.0, 1.0, 0.0);  /// Their colour. Range: 0 to 1.
                                                     /// Control: color.

#include "canvas.glsl"

vec4 ink;
float most;
ivec2 size;

void setup() {
    ink = vec4(crosshair_color, 1.0);
    most = pxw_gpuimage ? 2.0 : 1.0;
    size = canvas_size();
}

ivec2 work_size() {
    return ivec2(point_lanes, row_lanes);
}

void draw_row(int point, int row) {
    int side = whole_width(crosshair_width);
    // Four equal arms round strokes as near as they can be to GPUImage's 0.18 (side + 1).
    int arm = min(41 * (side + 1) / 100, (side - 1) / 2);
    int indent = row < arm || row >= side - arm ? arm : 0;
    ivec2 corner = square_around(points[point], side, size);
    for (int column = indent; column < side - indent; ++column) {
        pxw_count(corner + ivec2(column, row), 1);
    }
}

// The first pixel of GPUImage's square round a point, and the one past its last.
ivec4 gpuimage_square(int point) {
    vec4 edges = (points[point] * vec2(size)).xyxy + vec2(-0.5, 0.5).xxyy * (crosshair_width + 1.0);
    return ivec4(clamp(ceil(edges - 0.5), -1e9, 1e9));
}

void draw_gpuimage_row(int point, int row) {
    ivec4 square = gpuimage_square(point);
    int y = square.y + row;
    // Each later square is as large, so it erases one end of the row, or nothing.
    for (int later = point + 1; later < points_count && square.x < square.z; ++later) {
        ivec4 other = gpuimage_square(later);
        if (y >= other.y && y < other.w) {
            if (points[later].x <= points[point].x) square.x = max(square.x, other.z);
            else square.z = min(square.z, other.x);
        }
    }
    float width = max(crosshair_width, 1e-3);
    for (int x = square.x; x < square.z && y < square.w; ++x) {
        vec2 away = vec2(x, y) + 0.5 - points[point] * vec2(size);
        vec2 place = 0.5 + away * vec2(1.0, -1.0) / (width + 1.0);
        vec2 on_stroke = step(abs(place - ceil(0.5 * width) / width), vec2(0.09));
        pxw_count(ivec2(x, y), int(dot(step(1.0 / width, place.yx), on_stroke)));
    }
}

void scatter(ivec2 worker) {
    int rows = whole_width(crosshair_width) + (pxw_gpuimage ? 2 : 0);
    for (int row = worker.y; row < rows; row += row_lanes) {
        for (int point = worker.x; point < points_count; point += point_lanes) {
            if (pxw_gpuimage) draw_gpuimage_row(point, row);
            else draw_row(point, row);
        }
    }
}
