/// Prepares a network's input: crops, resizes bilinearly and gives three planes of floats, each
/// (255 c - mean) * scale. Alpha is dropped.
/// Data.

uniform sampler2D source;  /// The picture.

uniform int out_width = 320;      /// Columns in a plane. Range: 1 to 1024. Limits: 1 to inf.
uniform int out_height = 240;     /// Rows in a plane. Range: 1 to 1024. Limits: 1 to inf.
uniform vec4 mean = vec4(0.0);    /// For red, green and blue, in any order of planes; the fourth is
                                  /// unused. Range: 0 to 255.
uniform vec4 scale = vec4(1.0);   /// Likewise. Range: 0 to 1.
uniform int channel_order = 0;    /// The planes of the result's natural format. Values: bgr, rgb.
uniform bool fp16 = false;        /// Gives 16-bit floats, not 32-bit ones.
uniform vec4 crop = vec4(0.0, 1.0, 0.0, 1.0);  /// Left, right, top and bottom, as fractions of the
                                               /// width and height. Range: 0 to 1.

ivec2 output_size() {
    return ivec2(out_width, out_height);
}

int output_format() {
    return (channel_order == 0 ? PXW_BGR : PXW_RGB) | (fp16 ? PXW_F16 : PXW_F32) | PXW_PLANAR;
}

vec4 apply() {
    vec3 c = texture(source, mix(crop.xz, crop.yw, pxw_uv)).rgb;
    return vec4((255.0 * c - mean.rgb) * scale.rgb, 1.0);
}
