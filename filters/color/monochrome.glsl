/// Redraws the picture in shades of one colour, from black to white.
/// GPUImage: GPUImageMonochromeFilter.

#include "luma.glsl"
#include "overlay.glsl"

uniform float intensity = 1.0;                   /// 0 changes nothing. Range: 0 to 1.
uniform vec4 color = vec4(0.6, 0.45, 0.3, 1.0);  /// What mid-grey becomes; its alpha is unused.
                                                 /// Range: 0 to 1. Control: color.

vec4 apply(vec4 c) {
    return vec4(mix(c.rgb, overlay(vec3(luma(c.rgb)), color.rgb, 1.0), intensity), c.a);
}
