/// Replaces alpha with a one-channel picture of the same size.
/// Input: source. Gives the colour.
/// Input: matte. Gives the alpha. Of a colour picture, red counts. Table.
/// Graph: [0][1]alpha_combine_scaled

void setup() {
    bool is_alike = pxw_input_sizes[1] == pxw_input_size;
    pxw_require(is_alike);  /// The inputs must have one size; alpha_combine_scaled takes any.
}
