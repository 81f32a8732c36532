/// Reports the mean colour, and passes the picture on unchanged.
/// Input: source. The picture.
/// Result: vec4 average_color. Straight colour, in which a pixel counts as much as its alpha, and
/// the mean alpha. With raw alpha, the plain mean of each channel.
/// Graph: [0]null[out:0];[0]reduce=mean_color[out:1]
