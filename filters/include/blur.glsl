// Set-up for the blurs, which pass `radius` and `weights` on to `separable`.

const int max_blur_radius = 3000;

int radius;
float weights[max_blur_radius + 1];

// A blur's size in pixels. `fractions` are of the width and of the height; the first that is
// positive overrides `pixels`. It is nudged up so that a half still rounds up after the product.
float blur_size(float pixels, vec2 fractions) {
    vec2 scaled = fractions * vec2(pxw_input_size) * (1.0 + 2.5e-7);
    return fractions.x > 0.0 ? scaled.x : fractions.y > 0.0 ? scaled.y : pixels;
}

// For a whole deviation. GPUImage ends the kernel where a weight falls under 1/256, except at 2.
// That radius peaks at one deviation when the deviation is 62, so from there it widens to three.
// GPUImage's shrinks instead, and is undefined past 102.
int gaussian_radius(float deviation) {
    if (deviation == 0.0) return 0;
    if (deviation == 2.0) return 4;
    float widest = pxw_gpuimage ? 102.0 : 62.0;
    float deviations = deviation <= widest ? sqrt(-2.0 * log(deviation * 2.50662827 / 256.0))
                                           : min(1.0 + (deviation - 62.0) / 20.0, 3.0);
    int pixels = int(min(deviation * deviations, max_blur_radius));
    return pixels + (pixels & 1);
}

// Fills `weights` out to `radius`.
void fill_gaussian_weights(float deviation) {
    float total = 1.0;
    for (int i = 1; i <= radius; ++i) {
        float away = float(i) / deviation;
        weights[i] = exp(-0.5 * away * away);
        total += 2.0 * weights[i];
    }
    weights[0] = 1.0;
    for (int i = 0; i <= radius; ++i) {
        weights[i] /= total;
    }
}
