// The distance between a filter's taps, from its optional texel_width and texel_height.
vec2 texel_step(vec2 given, bvec2 is_set) {
    return mix(1.0 / vec2(pxw_input_size), given, is_set);
}
