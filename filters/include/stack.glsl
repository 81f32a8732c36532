// A table of up to 16 pictures, filled row by row. A column is as wide as its widest picture, and a
// row as high as its highest. The filter's setup() calls lay_out().

#include "fill.glsl"

const int most_pictures = 16;

uniform sampler2D input0;   /// The first picture.
uniform sampler2D input1;   /// The next.
uniform sampler2D input2;   /// The next. Optional.
uniform sampler2D input3;   /// The next. Optional.
uniform sampler2D input4;   /// The next. Optional.
uniform sampler2D input5;   /// The next. Optional.
uniform sampler2D input6;   /// The next. Optional.
uniform sampler2D input7;   /// The next. Optional.
uniform sampler2D input8;   /// The next. Optional.
uniform sampler2D input9;   /// The next. Optional.
uniform sampler2D input10;  /// The next. Optional.
uniform sampler2D input11;  /// The next. Optional.
uniform sampler2D input12;  /// The next. Optional.
uniform sampler2D input13;  /// The next. Optional.
uniform sampler2D input14;  /// The next. Optional.
uniform sampler2D input15;  /// The next. Optional.

uniform int align = 0;    /// Where a picture stands in a cell that is larger: at its top left, in
                          /// its middle or at its bottom right. Values: start, center, end.
uniform int padding = 0;  /// Pixels between cells. Range: 0 to 32. Limits: 0 to 100000.
uniform int margin = 0;   /// Pixels around them all. Range: 0 to 32. Limits: 0 to 100000.
uniform vec4 fill = vec4(0.0, 0.0, 0.0, 1.0);  /// The colour where no picture is. Range: 0 to 1.
                                               /// Control: color.

ivec2 corners[most_pictures];
ivec2 table_size;

bool is_given(int picture) {
    return pxw_input_sizes[picture].x > 0;
}

int picture_count() {
    int count = 0;
    for (int i = 0; i < most_pictures; ++i) {
        count += int(is_given(i));
    }
    return count;
}

// `shape` is the number of columns and of rows.
void lay_out(ivec2 shape) {
    // Element k holds column k in x and row k in y.
    ivec2 extents[most_pictures], starts[most_pictures];
    for (int k = 0; k < most_pictures; ++k) {
        extents[k] = ivec2(0);
    }
    ivec2 cells[most_pictures];
    for (int i = 0, placed = 0; i < most_pictures; placed += int(is_given(i++))) {
        ivec2 cell = cells[i] = ivec2(placed % shape.x, placed / shape.x);
        extents[cell.x].x = max(extents[cell.x].x, pxw_input_sizes[i].x);
        extents[cell.y].y = max(extents[cell.y].y, pxw_input_sizes[i].y);
    }

    ivec2 next = ivec2(margin);
    for (int k = 0; k < most_pictures; ++k) {
        starts[k] = next;
        ivec2 extent = mix(extents[k], pxw_input_size, equal(extents[k], ivec2(0)));
        next += mix(ivec2(0), extent + padding, lessThan(ivec2(k), shape));
    }
    table_size = next - padding + margin;

    for (int i = 0; i < most_pictures; ++i) {
        ivec2 cell = cells[i];
        ivec2 room = ivec2(extents[cell.x].x, extents[cell.y].y) - pxw_input_sizes[i];
        corners[i] = ivec2(starts[cell.x].x, starts[cell.y].y) + room * align / 2;
    }
}

ivec2 output_size() {
    return table_size;
}

void show(sampler2D picture, int index, ivec2 pixel, inout vec4 c) {
    ivec2 at = pixel - corners[index];
    if (is_given(index) && all(lessThan(uvec2(at), uvec2(pxw_input_sizes[index])))) {
        c = texelFetch(picture, at, 0);
    }
}

vec4 apply() {
    vec4 c = in_input_form(fill);
    show(input0, 0, pxw_pixel, c);
    show(input1, 1, pxw_pixel, c);
    show(input2, 2, pxw_pixel, c);
    show(input3, 3, pxw_pixel, c);
    show(input4, 4, pxw_pixel, c);
    show(input5, 5, pxw_pixel, c);
    show(input6, 6, pxw_pixel, c);
    show(input7, 7, pxw_pixel, c);
    show(input8, 8, pxw_pixel, c);
    show(input9, 9, pxw_pixel, c);
    show(input10, 10, pxw_pixel, c);
    show(input11, 11, pxw_pixel, c);
    show(input12, 12, pxw_pixel, c);
    show(input13, 13, pxw_pixel, c);
    show(input14, 14, pxw_pixel, c);
    show(input15, 15, pxw_pixel, c);
    return c;
}
