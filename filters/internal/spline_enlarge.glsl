/// Brings what `spline_reduce` made back to the original's size, with a quadratic B-spline.
/// Internal. Channelwise.
/// Input: cells. The reduced picture.
/// Input: original. The picture before it was reduced.
/// Graph: [0]spline_widen=factor=$factor:margin=$margin:width=$width[rows];
/// Graph: [1][rows]spline_heighten=factor=$factor:margin=$margin

uniform int factor = 2;  /// Pixels in a cell.
uniform int margin = 0;  /// Pixels before the picture that the cells cover.
uniform int width = 1;   /// The original's.
