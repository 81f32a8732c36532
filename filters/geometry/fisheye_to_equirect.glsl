/// Unwraps the circle of an equidistant fisheye lens, or those of two lenses back to back, into a
/// panorama of 360 by 180 degrees. The layout and the angles are those of FFmpeg's `v360`: of two
/// circles side by side, the right one faces the panorama's middle.
/// Alpha: any.

#include "fill.glsl"

uniform sampler2D source;  /// The picture.

uniform int width = 0;   /// In pixels. 0 is twice the height.
                         /// Range: 0 to 1920. Limits: 0 to 1000000.
uniform int height = 0;  /// In pixels. 0 is half the width or, if that is 0 too, the input's
                         /// height. Range: 0 to 960. Limits: 0 to 1000000.
uniform int lenses = 1;  /// How many circles the picture has. Range: 1 to 2. Limits: 1 to 2.
uniform float fov = 180.0;   /// The degrees that a circle spans; for two lenses, at least 180.
                             /// Range: 180 to 240. Limits: 1 to 360.
uniform float blend = 10.0;  /// The width in degrees of the seam between two lenses, as far as they
                             /// overlap. Range: 0 to 30. Limits: 0 to 180.
uniform float yaw = 0.0;     /// Turns the view to the right, in degrees. Range: -180 to 180.
uniform float pitch = 0.0;   /// Then up. Range: -180 to 180.
uniform float roll = 0.0;    /// Then clockwise. Range: -180 to 180.
uniform float radius;  /// A circle's, in pixels; if unset, the largest that fits.
                       /// Range: 1 to 2000. Limits: 0.001 to 1000000.
uniform bool radius_is_set;
uniform vec2 center = vec2(0.5);       /// The front circle's, as fractions of the picture, or of
                                       /// its right half. Range: 0 to 1.
uniform vec2 back_center = vec2(0.5);  /// The back circle's, as fractions of the left half.
                                       /// Range: 0 to 1.
uniform vec3 back_rotation = vec3(0.0);  /// A further yaw, pitch and roll for the back lens, about
                                         /// its own axes, to line up the seam. Range: -10 to 10.
uniform vec4 fill = vec4(0.0);  /// Straight RGBA, for what one lens does not see. Range: 0 to 1.
                                /// Control: color.

const float pi = 3.14159265;

// From the panorama's directions to a lens's. x is right, y down and z ahead.
mat3 to_front;
mat3 to_back;

mat3 rotation(vec3 degrees_turned) {
    vec3 angles = radians(mod(degrees_turned, 360.0));
    vec3 c = cos(angles), s = sin(angles);
    return mat3(c.x, 0.0, -s.x, 0.0, 1.0, 0.0, s.x, 0.0, c.x) *
           mat3(1.0, 0.0, 0.0, 0.0, c.y, s.y, 0.0, -s.y, c.y) *
           mat3(c.z, s.z, 0.0, -s.z, c.z, 0.0, 0.0, 0.0, 1.0);
}

void setup() {
    pxw_require(lenses == 1 || fov >= 180.0);  /// Two lenses need a fov of at least 180 degrees.
    const mat3 half_turn = mat3(-1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, -1.0);
    to_front = rotation(vec3(yaw, pitch, roll));
    to_back = rotation(back_rotation) * half_turn * to_front;
}

ivec2 output_size() {
    int rows = height > 0 ? height : width > 0 ? max(width / 2, 1) : pxw_input_size.y;
    return ivec2(width > 0 ? width : 2 * rows, rows);
}

// The part of the picture that belongs to one lens.
vec2 cell_size() {
    return vec2(pxw_input_size) / vec2(lenses, 1);
}

float circle_radius() {
    return radius_is_set ? radius : 0.5 * min(cell_size().x, cell_size().y);
}

// Where a direction lands, in pixels from the circle's centre: x, y and the distance.
vec3 projected(vec3 direction) {
    float aside = length(direction.xy);
    vec2 outwards = aside > 1e-12 ? direction.xy / aside : vec2(1.0, 0.0);
    // Straight behind, atan() jumps by a turn, and a tile there would have to read everything.
    float angle = atan(max(aside, 1e-12), direction.z);
    return vec3(outwards, 1.0) * angle * (circle_radius() * 2.0 / radians(fov));
}

// No tap crosses into the other lens's half.
vec4 seen_by(bool is_front, vec3 direction) {
    vec2 cell = cell_size();
    vec2 place = (is_front ? center : back_center) * cell + projected(direction).xy;
    place.x = min(max(place.x, 0.5), cell.x - 0.5) + (is_front ? cell.x : 0.0);
    return texture(source, place / vec2(pxw_input_size));
}

vec4 apply() {
    vec2 angles = (pxw_uv - 0.5) * vec2(2.0 * pi, pi);
    vec2 c = cos(angles), s = sin(angles);
    vec3 direction = vec3(c.y * s.x, s.y, c.y * c.x);
    vec3 front = to_front * direction;
    if (lenses == 1) {
        vec3 away = projected(front);
        float inside = circle_radius() - away.z + 0.5;
        return read_or_fill(source, center * cell_size() + away.xy, inside, fill);
    }

    // Even a hard seam is antialiased, over a pixel of the equator.
    float seam = max(radians(min(blend, fov - 180.0)), min(2.0 * pi / float(pxw_size.x), pi));
    vec3 back = to_back * direction;
    float lead = (front.z - back.z) / (2.0 * sin(0.5 * seam));
    bool is_front = lead >= 0.0;
    vec4 nearer = seen_by(is_front, is_front ? front : back);
    if (abs(lead) >= 1.0) return nearer;
    vec4 further = seen_by(!is_front, is_front ? back : front);
    return mixed_pixels(further, nearer, smoothstep(-1.0, 1.0, abs(lead)));
}
