/// Shows the middle of the picture upright in a ball with a bright rim and a highlight. The rest is
/// clear.
/// GPUImage: GPUImageGlassSphereFilter.

uniform sampler2D source;  /// The picture.

#include "sphere.glsl"

const vec3 towards_light = normalize(vec3(-0.5, 0.5, 1.0));

vec4 apply() {
    if (!is_on_ball(pxw_uv)) {
        return vec4(0.0);
    }
    vec3 normal = surface_normal(pxw_uv);
    vec4 c = texture(source, 0.5 - bend(normal));
    float rim = 2.5 * (1.0 - sqrt(sqrt(normal.z)));
    float facing = clamp(dot(normal, towards_light), 0.0, 1.0);
    float fifth_power = (facing * facing) * (facing * facing) * facing;
    float highlight = 0.8 * fifth_power * fifth_power * fifth_power;
    return vec4(c.rgb + (rim + highlight), pxw_gpuimage ? 1.0 : c.a);
}
