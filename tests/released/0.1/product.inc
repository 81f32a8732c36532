vec4 product(vec4 c, vec3 factor) {
    return vec4(c.rgb * factor, c.a);
}
