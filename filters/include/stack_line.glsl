// A stack of one row or one column.

uniform int inputs;  /// If set, another number of inputs is refused.
                     /// Range: 2 to 16. Limits: 2 to 16.
uniform bool inputs_is_set;

#include "stack.glsl"

int checked_picture_count() {
    int count = picture_count();
    pxw_require(!inputs_is_set || inputs == count);  /// 'inputs' is not the number of inputs given.
    return count;
}
