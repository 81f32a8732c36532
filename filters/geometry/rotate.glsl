/// Turns the picture about its middle, with bilinear taps and antialiased edges. At multiples of
/// 90 degrees it is an exact copy.
/// Alpha: any.

#include "fill.glsl"
#include "pixels.glsl"

uniform sampler2D source;  /// The picture.

uniform float angle = 0.0;           /// In degrees, clockwise. Range: -180 to 180.
uniform bool expand = false;         /// Sizes the canvas to hold the whole picture. Structural.
uniform vec4 fillcolor = vec4(0.0);  /// Straight RGBA, for what the picture does not cover.
                                     /// Range: 0 to 1. Control: color.

vec2 turn;  // The angle's cosine and sine.
bool is_quarter_turns;

void setup() {
    float quarters = floor(angle / 90.0 + 0.5);
    float rest = radians(clamp(angle - 90.0 * quarters, -45.0, 45.0));
    is_quarter_turns = rest == 0.0;
    turn = is_quarter_turns ? vec2(1.0, 0.0) : vec2(cos(rest), sin(rest));
    for (float i = 0.0; i < mod(quarters, 4.0); ++i) {
        turn = vec2(-turn.y, turn.x);
    }
}

vec2 turned_size() {
    return abs(turn.x) * vec2(pxw_input_size) + abs(turn.y) * vec2(pxw_input_size.yx);
}

// As in Pillow, each side grows by whole pixels at both ends.
ivec2 output_size() {
    if (!expand) return pxw_input_size;
    if (is_quarter_turns) return ivec2(turned_size());
    vec2 growth = 0.5 * (turned_size() - vec2(pxw_input_size));
    return pxw_input_size + 2 * ivec2(ceil(snap_to_whole(growth, turned_size())));
}

bool output_is_turned() {
    return turn.x == 0.0;
}

vec4 apply() {
    // A picture that cannot be centred on whole pixels moves half a pixel up and left.
    vec2 middle = 0.5 * vec2(pxw_size);
    if (is_quarter_turns) middle -= fract(middle - 0.5 * turned_size());

    vec2 away = vec2(pxw_pixel) + (0.5 - middle);
    vec2 place = 0.5 * vec2(pxw_input_size) + away * turn.x + vec2(away.y, -away.x) * turn.y;
    if (!is_quarter_turns) return read_or_fill(source, place, 1.0, fillcolor);
    return copy_or_fill(source, ivec2(floor(place)), fillcolor);
}
