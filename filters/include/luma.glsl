// Luminance with the weights that the filters of GPUImage use, which are close to BT.709's.

const vec3 luma_weights = vec3(0.2125, 0.7154, 0.0721);

// More than the rounding error of luma(), so that a tie with a threshold falls one way everywhere.
const float luma_tie = 2e-7;

float luma(vec3 c) {
    return dot(c, luma_weights);
}
