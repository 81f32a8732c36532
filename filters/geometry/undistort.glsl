/// Straightens the lines that a lens has bent, by OpenCV's camera model. The coefficients are in
/// the order that its calibration gives them.
/// Alpha: any.

#include "fill.glsl"

uniform sampler2D source;  /// The picture.

uniform float k1 = 0.0;  /// The lens's radial distortion, of r². Below 0 it is a barrel.
                         /// Range: -0.5 to 0.5.
uniform float k2 = 0.0;  /// Of r⁴. Range: -0.5 to 0.5.
uniform float p1 = 0.0;  /// Its first tangential coefficient. Range: -0.1 to 0.1.
uniform float p2 = 0.0;  /// The second. Range: -0.1 to 0.1.
uniform float k3 = 0.0;  /// Of r⁶. Range: -0.5 to 0.5.
uniform float k4 = 0.0;  /// Of r², in the divisor of the rational model. Range: -0.5 to 0.5.
uniform float k5 = 0.0;  /// Of r⁴, in the divisor. Range: -0.5 to 0.5.
uniform float k6 = 0.0;  /// Of r⁶, in the divisor. Range: -0.5 to 0.5.
uniform float fx;        /// The focal length in pixels across; if unset, half the diagonal.
                         /// Range: 100 to 4000. Limits: 0.001 to 1000000000.
uniform bool fx_is_set;
uniform float fy;  /// The same down; if unset, `fx`.
                   /// Range: 100 to 4000. Limits: 0.001 to 1000000000.
uniform bool fy_is_set;
uniform float cx;  /// The optical axis, in pixels from the first column's centre; if unset, the
                   /// middle. Range: 0 to 1920.
uniform bool cx_is_set;
uniform float cy;  /// The same from the first row's centre. Range: 0 to 1080.
uniform bool cy_is_set;
uniform float zoom = 1.0;  /// The result's focal length over the lens's. Below 1 shows more.
                           /// Range: 0.5 to 2. Limits: 0.001 to 1000.
uniform vec4 fill = vec4(0.0);  /// Straight RGBA, for what the camera did not see. Range: 0 to 1.
                                /// Control: color.

vec4 apply() {
    vec2 size = vec2(pxw_input_size);
    float across = fx_is_set ? fx : 0.5 * length(size);
    vec2 focal = vec2(across, fy_is_set ? fy : across);
    vec2 axis = mix(0.5 * size, vec2(cx, cy) + 0.5, bvec2(cx_is_set, cy_is_set));

    vec2 here = vec2(pxw_pixel) + 0.5;
    vec2 away = here - axis;
    vec2 p = away / (focal * zoom);
    float r2 = dot(p, p);
    float divisor = r2 * (k4 + r2 * (k5 + r2 * k6));
    float excess = (r2 * (k1 + r2 * (k2 + r2 * k3)) - divisor) / (1.0 + divisor);
    vec2 bend = p * (excess + 2.0 * dot(p, vec2(p2, p1))) + r2 * vec2(p2, p1);
    // As a shift from this pixel, so that a perfect lens gives an exact copy.
    return read_or_fill(source, here + away * (1.0 / zoom - 1.0) + focal * bend, 1.0, fill);
}
