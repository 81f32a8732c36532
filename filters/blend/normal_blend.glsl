/// Lays the top over the base, as its alpha says.
/// GPUImage: GPUImageNormalBlendFilter.

vec4 apply(vec4 base, vec4 top) {
    float showing = base.a * (1.0 - top.a);
    float alpha = top.a + showing;
    vec3 sum = top.rgb * top.a + base.rgb * showing;
    return vec4(sum * (alpha > 0.0 ? 1.0 / alpha : 0.0), alpha);
}
