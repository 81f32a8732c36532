// Compositing of two premultiplied layers.

// `overlap` is the blended colour of the part that both layers cover. Elsewhere each shows as is.
vec4 composite(vec4 base, vec4 top, vec3 overlap) {
    vec3 uncovered = top.rgb * (1.0 - base.a) + base.rgb * (1.0 - top.a);
    return vec4(overlap + uncovered, top.a + base.a * (1.0 - top.a));
}

// For the modes whose alpha GPUImage drops.
vec4 opaque_in_gpuimage(vec4 c) {
    return vec4(c.rgb, pxw_gpuimage ? 1.0 : c.a);
}

// Multiplies where `chooser`, one of the two layers, is dark and screens where it is light.
vec3 multiply_or_screen(vec4 base, vec4 top, vec4 chooser) {
    vec3 multiplied = 2.0 * top.rgb * base.rgb;
    vec3 screened = top.a * base.a - 2.0 * (base.a - base.rgb) * (top.a - top.rgb);
    return mix(screened, multiplied, lessThan(2.0 * chooser.rgb, chooser.aaa));
}
