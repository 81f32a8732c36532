/// Blurs by taking the mean of a rectangle. An even side reaches one pixel further up or left.
/// Channelwise.
/// Input: source. The picture.
/// Graph: color_window=mean:size=$size

uniform int kernel_size_x = 5;  /// The width in pixels. Range: 1 to 32. Limits: 1 to 100001.
uniform int kernel_size_y = 5;  /// The height. Range: 1 to 32. Limits: 1 to 100001.

ivec2 size;

void setup() {
    size = ivec2(kernel_size_x, kernel_size_y);
}
