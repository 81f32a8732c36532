// Unlike smoothstep, this is defined for equal ends (a step) and for reversed ones.
float smooth_step(float start, float end, float x) {
    float slope = end == start ? 1e30 : 1.0 / (end - start);
    float t = clamp((x - end) * slope + 1.0, 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}
