// The colour round a picture that has been moved. For filters with `Alpha: any.`

// A straight colour, in the form that the input has.
vec4 in_input_form(vec4 color) {
    return pxw_input_alpha == PXW_ALPHA_PREMULTIPLIED ? vec4(color.rgb * color.a, color.a) : color;
}

// `mix` of two pixels in that form. Straight colour counts as much as it shows.
vec4 mixed_pixels(vec4 a, vec4 b, float share) {
    vec4 c = mix(a, b, share);
    if (pxw_input_alpha == PXW_ALPHA_STRAIGHT && c.a > 1e-6) {
        c.rgb = mix(a.rgb, b.rgb, share * b.a / c.a);
    }
    return c;
}

// Reads at a place in pixels from the top left corner. The picture fades into `fill` over the
// pixel's width that straddles its edge. `share` covers the pixel less still.
vec4 read_or_fill(sampler2D picture, vec2 place, float share, vec4 fill) {
    vec2 size = vec2(textureSize(picture, 0));
    vec2 inside = min(place, size - place) + 0.5;
    if (inside.x > 0.0 && inside.y > 0.0 && share > 0.0) {
        float coverage = min(inside.x, 1.0) * min(inside.y, 1.0) * min(share, 1.0);
        vec4 c = texture(picture, place / size);
        return coverage < 1.0 ? mixed_pixels(in_input_form(fill), c, coverage) : c;
    }
    return in_input_form(fill);
}

vec4 copy_or_fill(sampler2D picture, ivec2 at, vec4 fill) {
    vec4 c = texelFetch(picture, at, 0);
    return all(lessThan(uvec2(at), uvec2(textureSize(picture, 0)))) ? c : in_input_form(fill);
}
