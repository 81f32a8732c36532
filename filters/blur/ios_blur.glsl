/// The frosted glass of iOS 7: a wide blur of a reduced copy, pulled towards mid-grey.
/// GPUImage: GPUImageiOSBlurFilter.
/// Input: source. The picture.
/// Graph: [0]resize=$reduced_width:$reduced_height,saturation=$saturation,
/// Graph: inner_gaussian_blur=$blur_radius_in_pixels:$spacing[soft];
/// Graph: [0][soft]self,luminance_range=$range_reduction_factor

#include "pixels.glsl"

uniform sampler2D original;  /// Gives the size, and is not read.
uniform sampler2D soft;      /// The blurred small copy. Taps: 64.

uniform float blur_radius_in_pixels = 12.0;  /// As in gaussian_blur, in pixels of the reduced copy.
                                             /// Range: 0 to 24. Limits: 0 to 1000.
uniform float saturation = 0.8;              /// 0 gives grey and 1 changes nothing. Range: 0 to 2.
uniform float downsampling = 4.0;            /// How many times smaller the copy is. Range: 1 to 8.
uniform float range_reduction_factor = 0.6;  /// As in luminance_range. Range: 0 to 1.

int reduced_width;
int reduced_height;
vec2 spacing;

void setup() {
    vec2 size = vec2(pxw_input_size);
    vec2 unrounded = snap_to_whole(size / max(downsampling, 1.0), size);
    vec2 reduced = max(floor(unrounded), 1.0);
    reduced_width = int(reduced.x);
    reduced_height = int(reduced.y);
    // Taps stay `downsampling` pixels of the original apart, however the size was rounded.
    spacing = reduced / max(unrounded, 1.0);
}

vec4 apply() {
    return texture(soft, pxw_uv);
}
