/// Puts 2 to 16 pictures side by side, each copied exactly and at its own size.
/// Alpha: any.

#include "stack_line.glsl"

void setup() {
    lay_out(ivec2(checked_picture_count(), 1));
}
