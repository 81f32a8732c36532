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

vec3 dodge(vec4 base, vec4 top) {
    vec3 straight = min(top.rgb / max(top.a, 0.01), 0.99);
    vec3 dodged = base.rgb * top.a / (1.0 - straight);
    vec3 white = vec3(top.a * base.a);
    // The margin keeps layers that sum to exactly white, as black and white do, on the dodged side.
    bvec3 is_past_white = greaterThan(top.rgb * base.a + base.rgb * top.a, white * (1.0 + 1e-6));
    return mix(dodged, white, is_past_white);
}

vec3 divide(vec4 base, vec4 top) {
    // The floor makes any light over none huge, and leaves none over none at 0.
    vec3 quotient = max(base.rgb, 0.0) * (top.a * top.a) / max(top.rgb, 1e-20);
    return min(quotient, top.a * base.a);
}

vec3 soften(vec4 base, vec4 top) {
    vec3 straight = base.rgb * (base.a > 0.0 ? 1.0 / base.a : 1.0);
    return base.rgb * mix(2.0 * top.rgb, top.aaa, straight);
}
