/// Puts 2 to 16 pictures in a table, row by row, each copied exactly and at its own size. Columns
/// and rows fit their largest picture, and empty ones the first input.
/// Alpha: any.

uniform int columns = 0;  /// 0 gives as many as needed or, if rows is 0 too, a nearly square table.
                          /// Range: 0 to 8. Limits: 0 to 16.
uniform int rows = 0;     /// 0 gives as many as needed. Range: 0 to 8. Limits: 0 to 16.

#include "stack.glsl"

void setup() {
    int count = picture_count();
    int across = columns > 0 || rows == 0 ? columns : (count + rows - 1) / rows;
    while (columns == 0 && rows == 0 && across * across < count) {
        ++across;
    }
    int down = rows > 0 ? rows : (count + across - 1) / across;
    pxw_require(across * down >= count);  /// There are more inputs than columns times rows.
    lay_out(ivec2(across, down));
}
