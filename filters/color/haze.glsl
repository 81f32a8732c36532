/// Removes or adds a white veil, whose strength can change from top to bottom.
/// GPUImage: GPUImageHazeFilter.

uniform float distance_ = 0.2;  /// The veil to remove at the top; below 0 adds one.
                                /// Range: -0.3 to 0.3.
uniform float slope = 0.0;      /// How much more to remove at the bottom. Range: -0.3 to 0.3.

vec4 apply(vec4 c) {
    // A veil of 1 would hide everything, so it stops just short.
    float through = max(1.0 - distance_ - slope * pxw_uv.y, 1e-4);
    vec4 unveiled = 1.0 - (1.0 - c) / through;
    return vec4(unveiled.rgb, pxw_gpuimage ? unveiled.a : c.a);
}
