/// Reduces by a whole factor with a quadratic B-spline, and adds a margin of two cells.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: spline_reduce_axis=vertical=true:factor=$factor,
/// Graph: spline_reduce_axis=vertical=false:factor=$factor

uniform int factor = 2;  /// Pixels in a cell. Limits: 1 to 16.
