/// Copies its input.
/// Alpha: any. Channelwise.

vec4 apply(vec4 c) {
    return c;
}
