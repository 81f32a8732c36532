/// Shows marks as white on black with the alpha of a picture, and lists them as list_marks does.
/// Internal. Alpha: premultiplied.
/// Input: source. The picture.
/// Input: marks. Of the same size.
/// Graph: [1]list_marks[out:1][segments];
/// Graph: [0][segments]self[out:0]

#include "compaction.glsl"
#include "drawing.glsl"

uniform sampler2D segments;  /// From list_marks. Table.

vec4 apply(vec4 c) {
    return drawn_grey(float(is_marked(segments, pxw_pixel)), pxw_gpuimage ? 1.0 : c.a);
}
