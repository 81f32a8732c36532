/// The mean of three pixels of a row.
/// Input: source. The picture.
/// Graph: window=statistic=mean:size=$size, self

uniform ivec2 size = ivec2(3, 1);  /// Of the window.
uniform sampler2D soft;            /// Its means.

vec4 apply() {
    return 0.5 * (texelFetch(soft, pxw_pixel, 0) + texture(soft, pxw_uv));
}
