/// Shows the middle of the picture upside down in a ball. The rest is clear.
/// Alpha: any. GPUImage: GPUImageSphereRefractionFilter.

uniform sampler2D source;  /// The picture.

#include "sphere.glsl"

vec4 apply() {
    if (!is_on_ball(pxw_uv)) {
        return vec4(0.0);
    }
    return texture(source, 0.5 + 0.5 * bend(surface_normal(pxw_uv)));
}
