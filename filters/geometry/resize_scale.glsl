/// `resize` by factors. The size is rounded down, to at least one pixel.
/// Alpha: any. Channelwise.
/// Input: source. The picture.
/// Graph: resize=new_width=$width:new_height=$height:linear=$linear

#include "grid.glsl"
#include "pixels.glsl"

uniform float fx = 1.0;      /// Multiplies the width. Range: 0.1 to 4. Limits: 0 to inf.
uniform float fy = 1.0;      /// Multiplies the height. Range: 0.1 to 4. Limits: 0 to inf.
uniform bool linear = true;  /// Interpolates; otherwise it takes the nearest pixel.

int width;
int height;

void setup() {
    vec2 scaled = vec2(fx, fy) * vec2(pxw_input_size);
    vec2 size = max(floor(snap_to_whole(scaled, scaled)), 1.0);
    pxw_require(max(size.x, size.y) <= longest_side);  /// The factors make a side of over
                                                       /// 1,000,000 pixels.
    width = int(min(size.x, longest_side));
    height = int(min(size.y, longest_side));
}
