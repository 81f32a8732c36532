/// Moves the picture as a flat sheet, by an affine or a 3D matrix, on a canvas of the same size.
/// The picture runs from -1 to 1 across, and y points down. Its edges are not antialiased.
/// Alpha: any. GPUImage: GPUImageTransformFilter.

#include "fill.glsl"

uniform sampler2D source;  /// The picture.

uniform float affine_transform[6] = float[](1.0, 0.0, 0.0, 1.0, 0.0, 0.0);
    /// a, b, c, d, tx and ty, which take (x, y) to (a x + c y + tx, b x + d y + ty).
    /// Range: -2 to 2.
uniform mat4 transform_3d = mat4(1.0);
    /// Multiplies the row (x, y, 0, 1), so its last row translates. What lands outside depths from
    /// -1 to 1 is not drawn. Unless it is the identity, it replaces `affine_transform`.
    /// Range: -2 to 2.
uniform bool ignore_aspect_ratio = false;  /// Measures y in heights, not in widths.
uniform bool anchor_top_left = false;      /// The picture runs from 0 to 1 from its top left
                                           /// corner, and depths from -0.5 to 0.5 are drawn.
uniform vec4 background_color = vec4(0.0);  /// Straight RGBA, for what the sheet does not cover.
                                            /// Range: 0 to 1. Control: color.

// Rounding must not decide about a pixel whose centre is on the sheet's edge.
const float margin = 1e-6;

// These take the output's (u, v, 1). The first gives the source's, divided by the sheet's w.
mat3 to_source;
vec3 to_depth;  // From -1 to 1 where it is drawn.

mat4 sheet_matrix() {
    if (transform_3d != mat4(1.0)) return transpose(transform_3d);
    float m[6] = affine_transform;
    return mat4(m[0], m[1], 0, 0, m[2], m[3], 0, 0, 0, 0, 1, 0, m[4], m[5], 0, 1);
}

void setup() {
    // With y in heights on both sides. The diagonal is left alone, so the identity stays exact.
    float aspect = ignore_aspect_ratio ? 1.0 : float(pxw_input_size.y) / float(pxw_input_size.x);
    mat4 m = sheet_matrix();
    m[0].y /= aspect;
    m[1].xzw *= aspect;
    m[3].y /= aspect;

    mat3 forward = mat3(m[0].xyw, m[1].xyw, m[3].xyw);
    mat3 from_uv = anchor_top_left ? mat3(1.0) : mat3(2, 0, 0, 0, 2, 0, -1, -1, 1);
    mat3 to_sheet = determinant(forward) == 0.0 ? mat3(0.0) : inverse(forward) * from_uv;
    to_source = inverse(from_uv) * to_sheet;
    to_depth = vec3(m[0].z, m[1].z, m[3].z) * to_sheet * (anchor_top_left ? 2.0 : 1.0);
}

bool output_is_turned() {
    mat4 m = sheet_matrix();
    return max(abs(m[0].x), abs(m[1].y)) < margin * min(abs(m[0].y), abs(m[1].x));
}

vec4 apply() {
    vec3 here = vec3(pxw_uv, 1.0);
    vec3 there = to_source * here;
    vec2 uv = there.xy / there.z;
    if (there.z > 0.0 && all(lessThanEqual(abs(uv - 0.5), vec2(0.5 + margin))) &&
        abs(dot(to_depth, here)) <= 1.0 + margin) {
        return texture(source, uv);
    }
    return in_input_form(background_color);
}
