// The bell of GPUImage's nine-tap blurs, from the centre outwards.
const float nine_tap_weights[5] = float[](0.18, 0.15, 0.12, 0.09, 0.05);
