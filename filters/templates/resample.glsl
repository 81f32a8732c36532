/// Resamples across and then down, with a kernel that widens with the reduction.
/// Internal. Alpha: any. Channelwise.
/// Input: source. The picture.
/// Graph: resample_axis=vertical=false:kernel=$kernel:count=$width:ratio=$across,
/// Graph: resample_axis=vertical=true:kernel=$kernel:count=$height:ratio=$down

uniform int kernel = 2;           /// Values: area, bilinear, bicubic, lanczos, nearest, lanczos2.
uniform ivec2 size = ivec2(1);    /// The result's. Limits: 1 to 1000000.
uniform ivec2 across = ivec2(1);  /// So many source pixels to so many of the result.
                                  /// Limits: 1 to 1000000.
uniform ivec2 down = ivec2(1);    /// The same. Limits: 1 to 1000000.

int width;
int height;

void setup() {
    width = size.x;
    height = size.y;
}
