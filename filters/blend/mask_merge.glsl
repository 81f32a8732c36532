/// Applies any filter through a mask: gives the original where the mask is black or clear, the
/// filtered picture where it is white, and a mix of the two between.
/// Input: original. The picture, which gives the size.
/// Input: filtered. What it becomes.
/// Input: mask. Its weight is the mean of its colours or, if that is less, its alpha. Table.
/// Alpha: any. Channelwise.

#include "fill.glsl"

vec4 apply(vec4 original, vec4 filtered, vec4 mask) {
    // Written so that a grey is exact. The lesser suits white shapes in either alpha form.
    float weight = min(mask.g + ((mask.r - mask.g) + (mask.b - mask.g)) / 3.0, mask.a);
    vec4 mixed = mixed_pixels(original, filtered, weight);
    return weight <= 0.0 ? original : weight >= 1.0 ? filtered : mixed;
}
