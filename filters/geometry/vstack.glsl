/// Puts 2 to 16 pictures one below the other, each copied exactly and at its own size.
/// Alpha: any.

#include "stack_line.glsl"

void setup() {
    lay_out(ivec2(1, checked_picture_count()));
}
