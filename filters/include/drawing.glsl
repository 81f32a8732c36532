// For filters that replace premultiplied colour with lines or codes. They keep the pixel's alpha,
// where GPUImage makes it opaque.

float kept_alpha(sampler2D image, ivec2 pixel) {
    return pxw_gpuimage ? 1.0 : texelFetch(image, pixel, 0).a;
}

vec4 drawn_grey(float level, float alpha) {
    return vec4(vec3(level * alpha), alpha);
}

// A translucent pixel is at most white, which premultiplied is its alpha. An opaque one, give or
// take the rounding of an earlier blur, may go past white.
float up_to_white(float edge, float alpha) {
    return alpha < 0.9999 ? min(edge, alpha) : edge;
}

// Allows for rounding, so that a tie with the threshold falls one way everywhere.
bool reaches(float value, float threshold) {
    return value >= threshold - 1e-6 * abs(threshold);
}
