/// Turns a list of peaks in parallel coordinates into the slopes and intercepts of their lines.
/// Internal. Data. Fills.

uniform sampler2D peaks;  /// From list_marks. Table.

uniform float width = 1.0;  /// That of the picture that they were found in.

const float vertical_slope = 100000.0;

ivec2 work_size() {
    return pxw_input_size;
}

vec2 line_of(vec4 peak) {
    float across = 2.0 * peak.z - width;
    float u = across / width, v = 2.0 * peak.y - 1.0;
    // In whole numbers, since a column may lie exactly on the bound of |u| < 0.05.
    return 20.0 * abs(across) < width ? vec2(vertical_slope, v) : vec2(sign(u) - 1.0 / u, v / u);
}

void scatter(ivec2 at) {
    float count = texelFetch(peaks, ivec2(0), 0).r;
    if (float(at.x) > count) return;
    pxw_put(at, (at.x == 0 ? vec2(count) : line_of(texelFetch(peaks, at, 0))).xyxy);
}
