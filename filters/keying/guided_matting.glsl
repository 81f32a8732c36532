/// Refines a rough matte, so that the edges of alpha follow those of the colour. It usually comes
/// after chroma_key_despill.
/// Input: source. The picture, with the matte as its alpha.
/// Graph: [0]resize=$reduced_width:$reduced_height:linear=false,
/// Graph: guided_columns=size=$box_size:eps=$eps[means][red][green][blue];
/// Graph: [means][red][green][blue]guided_fit=size=$box_size,window=mean:$box[fit];
/// Graph: [0][fit]self

uniform sampler2D fit;  /// Alpha as a linear function of colour. Table. Taps: 64.

#include "guided_parameters.glsl"

int reduced_width;
int reduced_height;
ivec2 box;

void setup() {
    reduced_width = (pxw_input_size.x + 7) / 8;
    reduced_height = (pxw_input_size.y + 7) / 8;
    box = ivec2(box_size);
}

vec4 apply(vec4 c) {
    vec4 line = texture(fit, pxw_uv);
    return vec4(c.rgb, clamp(dot(line.rgb, c.rgb) + line.a, 0.0, 1.0));
}
