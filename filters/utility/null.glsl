/// Copies its input.
/// Alpha: any.

vec4 apply(vec4 c) {
    return c;
}
