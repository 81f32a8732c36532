/// Slims the jaw and enlarges the eyes of one face, given its landmarks.
/// Alpha: any.

#include "aspect.glsl"

const int landmarks = 106;

uniform sampler2D source;  /// The picture.

uniform float thin_face = 0.0;  /// How far the jaw moves, as a fraction of its way to the nose.
                                /// Range: 0 to 0.05.
uniform float big_eye = 0.0;    /// How much the eyes grow. Range: 0 to 0.1. Limits: 0 to inf.
uniform vec2 face_landmark[landmarks];  /// The points of the common 106-point layout, as fractions
    /// of the width and height. With none, the picture is copied. Range: 0 to 1. Control: point.
uniform int face_landmark_count;

// Landmarks on the jaw, each with the one on the nose that it moves towards.
const int jaw_points = 9;
const ivec2 jaw_and_nose[jaw_points] =
    ivec2[](ivec2(3, 44), ivec2(29, 44), ivec2(7, 45), ivec2(25, 45), ivec2(10, 46), ivec2(22, 46),
            ivec2(14, 49), ivec2(18, 49), ivec2(16, 49));
const ivec2 pupil_and_lid[2] = ivec2[](ivec2(74, 72), ivec2(77, 75));

// Each landmark acts within a circle. These are one over its radius, or 0 if it has none.
float jaw_falloffs[jaw_points];
float eye_falloffs[2];
// The corners of a box round all the circles.
vec2 first;
vec2 last;

// The radius is `spans` times the distance between a pair of landmarks.
float add_circle(ivec2 pair, float spans) {
    vec2 center = face_landmark[pair.x];
    float radius = spans * length(in_widths(face_landmark[pair.y] - center));
    if (face_landmark_count == 0 || radius < position_tie) return 0.0;
    vec2 extent = radius / in_widths(vec2(1.0));
    first = min(first, center - extent);
    last = max(last, center + extent);
    return 1.0 / radius;
}

void setup() {
    bool is_one_face = face_landmark_count == 0 || face_landmark_count == landmarks;
    pxw_require(is_one_face);  /// face_landmark must have 106 points, or none.
    first = vec2(1.0);
    last = vec2(0.0);
    for (int i = 0; i < jaw_points; ++i) {
        jaw_falloffs[i] = add_circle(jaw_and_nose[i], 1.0);
    }
    for (int i = 0; i < 2; ++i) {
        eye_falloffs[i] = add_circle(pupil_and_lid[i], 5.0);
    }
}

vec4 apply() {
    vec2 uv = pxw_uv;
    if (any(lessThan(uv, first)) || any(greaterThan(uv, last))) {
        return texelFetch(source, pxw_pixel, 0);
    }
    for (int i = 0; i < jaw_points; ++i) {
        vec2 jaw = face_landmark[jaw_and_nose[i].x];
        vec2 pull = thin_face * (face_landmark[jaw_and_nose[i].y] - jaw);
        uv -= pull * max(1.0 - length(in_widths(uv - jaw)) * jaw_falloffs[i], 0.0);
    }
    for (int i = 0; i < 2; ++i) {
        vec2 away = uv - face_landmark[pupil_and_lid[i].x];
        vec2 radii = away * in_widths(vec2(eye_falloffs[i]));
        float growth = eye_falloffs[i] > 0.0 ? big_eye : 0.0;
        uv -= away * clamp(growth * (1.0 - dot(radii, radii)), 0.0, 1.0);
    }
    return texture(source, uv);
}
