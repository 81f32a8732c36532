/// Finds each channel's least value, as a 1x1 float picture.
/// Channels are taken as they are stored, in clear pixels too.
/// Input: source. The picture.
/// Result: vec4 minimum. The same numbers, in which white is 1.
/// Graph: [0]reduce=minimum[out:0];[out:0]null[out:1]
