/// Finds the pixels whose colour is 0.2 or more from their low_pass. Each is shown opaque, with its
/// position in red and green and full blue, and the rest are clear. As low_pass fades in from
/// black, bright pixels count as moving in the first frames.
/// GPUImage: GPUImageMotionDetector.
/// Input: source. The picture.
/// Result: vec2? motion_centroid. Their mean position, from 0 to 1, if there are any.
/// Result: float motion_intensity. Their share of the picture.
/// Graph: [0]low_pass=$low_pass_filter_strength[average];[0][average]self[out:0];
/// Graph: [out:0]reduce=mean[mean];[mean]motion_centroid[out:1];[mean]motion_intensity[out:2]
/// Alpha: premultiplied.

uniform float low_pass_filter_strength = 0.5;  /// The share of the past in the running average.
                                               /// Range: 0 to 1.

// Just under 0.2 squared, so that a tie falls one way everywhere.
const float least_squared_distance = 0.04 - 1e-7;

vec4 apply(vec4 c, vec4 average) {
    vec3 change = c.rgb - average.rgb;
    return vec4(pxw_uv, 1.0, 1.0) * step(least_squared_distance, dot(change, change));
}
