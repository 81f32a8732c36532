/// Draws straight lines across a clear picture, with no antialiasing. Where they cross, their
/// colours add up.
/// GPUImage: GPUImageLineGenerator.
/// Input: source. Gives only the size, if output_size is unset. Optional.
/// Graph: [0]solid_color_generator=color=$ink:output_size=$output_size[ink];
/// Graph: self[marks];
/// Graph: [ink][marks]add_marks

#include "marks.glsl"

uniform vec2 lines[most_entries];
    /// The slope and intercept of each, with both axes running from -1 to 1 and y downwards. A
    /// slope above 9000 makes it vertical, with the intercept as its x. Range: -1 to 1.
uniform int lines_count;
uniform float line_width = 1.0;  /// Pixels in each column or, if the line is steep, in each row.
                                 /// Range: 1 to 10. Limits: 0 to 1000.
uniform vec3 line_color = vec3(0.0, 1.0, 0.0);  /// Their colour. Range: 0 to 1. Control: color.

#include "canvas.glsl"

const int line_lanes = 64;

vec4 ink;
ivec2 size;

void setup() {
    ink = vec4(line_color, 1.0);
    size = canvas_size();
}

// A worker draws one column or row of each line in its lane.
ivec2 work_size() {
    return ivec2(max(canvas_size().x, canvas_size().y), line_lanes);
}

void scatter(ivec2 worker) {
    int width = whole_width(line_width);
    vec2 along = (2.0 * float(worker.x) + 1.0) / vec2(size) - 1.0;
    for (int line = worker.y; line < lines_count; line += line_lanes) {
        float slope = lines[line].x, intercept = lines[line].y;
        bool is_vertical = slope > 9000.0;
        bool is_steep = is_vertical || abs(slope) * float(size.y) > float(size.x);
        // GPUs cannot divide by the very largest floats.
        float shrink = slope < -1e30 ? 0.125 : 1.0;
        float across = is_vertical ? intercept
                       : is_steep  ? shrink * (along.y - intercept) / (shrink * slope)
                                   : slope * along.x + intercept;
        int side = is_steep ? size.x : size.y;
        int first = first_of_nearest(width, (across + 1.0) * (0.5 * float(side)), side);
        for (int i = max(first, 0); i < min(first + width, side); ++i) {
            pxw_count(is_steep ? ivec2(i, worker.x) : ivec2(worker.x, i), 1);
        }
    }
}
