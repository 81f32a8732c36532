/// Smooths skin, which it knows by its colour, and can sharpen and whiten. Whitening needs four of
/// gpupixel's tables, which are not part of pixweld: give them as further inputs.
/// Input: source. The picture.
/// Input: table_gray. The file lookup_gray.png from gpupixel's src/res. Table. Optional.
/// Input: table_origin. The file lookup_origin.png from gpupixel's src/res. Table. Optional.
/// Input: table_skin. The file lookup_skin.png from gpupixel's src/res. Table. Optional.
/// Input: table_light. The file lookup_light.png from gpupixel's src/res. Table. Optional.
/// Graph: [0]box_blur=$reach:4[mean];
/// Graph: [mean][0]smooth_skin=$skin_smoothing:$sharpen:$high_pass_delta[smooth];
/// Graph: [smooth][1][2][3][4]self

#include "color_cube.glsl"

uniform sampler2D curves;  /// One for each channel. Table. Optional.
uniform sampler2D origin;  /// The first small cube. Table. Optional.
uniform sampler2D skin;    /// The second. Table. Optional.
uniform sampler2D light;   /// The large cube. Table. Optional.

uniform float skin_smoothing = 0.0;    /// How far skin moves to its local mean. Below 0 turns off
                                       /// sharpening too. Range: -1 to 1.
uniform float whiteness = 0.0;         /// Above 0 whitens. Range: -1 to 1.
uniform float sharpen = 0.0;           /// Strengthens the finest detail. Range: 0 to 2.
uniform int radius = 4;                /// The reach of the local mean, in steps of 4 pixels,
                                       /// rounded up to an even number.
                                       /// Range: 0 to 12. Limits: 0 to 3000.
uniform float high_pass_delta = 7.07;  /// The higher, the fainter the detail that is kept.
                                       /// Range: 0 to 20.

float reach;

void setup() {
    reach = float(radius);
    if (whiteness > 0.0) {
        pxw_require(pxw_input_sizes[1] == ivec2(256, 1));  /// Whitening needs input 1 to be
            /// lookup_gray.png, of 256x1, from gpupixel's src/res.
        pxw_require(pxw_input_sizes[2] == ivec2(64));  /// Whitening needs input 2 to be
            /// lookup_origin.png, of 64x64, from gpupixel's src/res.
        pxw_require(pxw_input_sizes[3] == ivec2(64));  /// Whitening needs input 3 to be
            /// lookup_skin.png, of 64x64, from gpupixel's src/res.
        pxw_require(pxw_input_sizes[4] == cube_table_size);  /// Whitening needs input 4 to be
            /// lookup_light.png, of 512x512, from gpupixel's src/res.
    }
}

vec3 curved(vec3 c) {
    return vec3(texture(curves, vec2(c.r, 0.5)).r, texture(curves, vec2(c.g, 0.5)).g,
                texture(curves, vec2(c.b, 0.5)).b);
}

vec4 apply(vec4 c) {
    if (whiteness <= 0.0) return c;
    vec3 leveled = clamp(1.02657 * (c.rgb - 0.025882), 0.0, 1.0);
    vec3 toned = mix(c.rgb, 0.5 * (leveled + curved(leveled)), 0.7);
    vec3 pale = read_cube(skin, 4, mix(read_cube(origin, 4, toned), leveled, 0.7));
    vec3 white = mix(pale, read_cube(light, pale), whiteness);
    // gpupixel applies the first three tables in full, so its picture jumps as whiteness leaves 0.
    return vec4(mix(c.rgb, white, min(whiteness, 1.0)), c.a);
}
