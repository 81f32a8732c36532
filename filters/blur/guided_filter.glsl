/// Smooths a one-channel signal so that its edges follow those of a colour picture. This is the
/// fast guided filter, which works at an eighth of the size. The result has one channel.
/// Input: guide. The colour picture.
/// Input: signal. The picture to smooth, of which red counts. Table.
/// Graph: [0][1]alpha_combine_scaled,guided_matting=$box_size:$eps,self

#include "guided_parameters.glsl"

int output_format() {
    return PXW_GRAY | (pxw_input_format & PXW_SAMPLE_MASK);
}

vec4 apply(vec4 matted) {
    return vec4(matted.aaa, 1.0);
}
