// A ball that refracts the middle of the picture.

#include "aspect.glsl"

uniform vec2 center = vec2(0.5);  /// Where the ball lies, in widths of the picture, whose middle is
                                  /// at 0.5 both ways. Range: 0 to 1. Control: point_in_widths.
uniform float radius = 0.25;      /// As a fraction of the width. Range: 0 to 1.
uniform float refractive_index = 0.71;  /// That of the air over that of the ball. Range: 0 to 1.

bool is_on_ball(vec2 uv) {
    vec2 away = widths_from(center, uv);
    float reach = radius + position_tie;
    return radius > position_tie && dot(away, away) <= reach * reach;
}

vec3 surface_normal(vec2 uv) {
    vec2 slope = widths_from(center, uv) / radius;
    return vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
}

// How far sideways a ray from the viewer is bent; not at all if it is reflected.
vec2 bend(vec3 normal) {
    float cosine_squared = 1.0 - refractive_index * refractive_index * dot(normal.xy, normal.xy);
    float gain = refractive_index * normal.z - sqrt(max(cosine_squared, 0.0));
    return cosine_squared < -1e-5 ? vec2(0.0) : gain * normal.xy;
}
