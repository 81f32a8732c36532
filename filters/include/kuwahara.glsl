// The last step of a Kuwahara filter, on premultiplied colour.

struct Quadrant {
    vec4 mean;
    float variance;
};

// The later one wins only by more than rounding errors, so that a tie falls one way everywhere.
Quadrant calmer(Quadrant earlier, Quadrant later, float error) {
    if (later.variance < earlier.variance * (1.0 - 1e-5) - error) return later;
    return earlier;
}

// The quadrant's colour with the pixel's own alpha.
vec4 painted(Quadrant quadrant, float alpha) {
    if (pxw_gpuimage) return vec4(quadrant.mean.rgb, 1.0);
    return vec4(quadrant.mean.rgb * (alpha / max(quadrant.mean.a, 1e-7)), alpha);
}
