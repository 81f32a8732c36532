/// Reports the mean colour, and passes the picture on unchanged. A pixel counts as much as its
/// alpha, unless that is raw.
/// GPUImage: GPUImageAverageColor.
/// Input: source. The picture.
/// Result: vec4 average_color. Straight colour, and the mean alpha.
/// Graph: [0]null[out:0];[0]reduce=mean_color[out:1]
