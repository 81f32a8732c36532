// What the two ends of `red_window` share.

#include "one_channel.glsl"
#include "window_parameters.glsl"

// What a clear pixel counts as, so that it never wins.
float backdrop() {
    return statistic == minimum ? 1.0 : 0.0;
}

bool has_coverage() {
    return pxw_input_alpha != PXW_ALPHA_RAW && !is_one_channel_input();
}
