// The parts of the non-separable blend modes of PDF: colour, luminosity, hue and saturation.

#include "hexcone.glsl"

// A smaller difference between channels is rounding noise, not colour.
const float least_chroma = 1e-6;

float luminosity(vec3 c) {
    return dot(c, vec3(0.3, 0.59, 0.11));
}

// Gives c this luminosity, then moves it towards grey until it fits between 0 and 1.
vec3 relight(vec3 c, float light) {
    vec3 tint = c - luminosity(c);
    float down = highest(-tint);
    float up = highest(tint);
    float fit_down = clamp(light / max(down, least_chroma), 0.0, 1.0);
    float fit_up = clamp((1.0 - light) / max(up, least_chroma), 0.0, 1.0);
    return light + tint * (fit_down * fit_up);
}

// The hue of c with this chroma and a lowest channel of 0. A grey gives black.
vec3 respread(vec3 c, float spread) {
    if (pxw_gpuimage && c.b >= c.r && c.r > c.g) return vec3(0.0, c.g, spread);
    if (pxw_gpuimage && c.r < c.g && c.g == c.b) return vec3(0.0);
    float gain = chroma(c) > least_chroma ? spread / chroma(c) : 0.0;
    return (c + highest(-c)) * gain;
}

vec3 with_hue_of(vec3 c, vec3 other) {
    return relight(respread(other, chroma(c)), luminosity(c));
}

vec3 with_saturation_of(vec3 c, vec3 other) {
    return relight(respread(c, chroma(other)), luminosity(c));
}
