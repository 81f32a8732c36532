// The size of a generator. Include it after the other parameters, since output_size comes last.

uniform ivec2 output_size_;  /// Width and height. Unset, they are the input's.
                             /// Range: 1 to 256. Limits: 1 to inf.
uniform bool output_size_is_set;

ivec2 canvas_size() {
    return output_size_is_set ? output_size_ : pxw_input_size;
}

ivec2 output_size() {
    pxw_require(canvas_size().x > 0);  /// It has no size: set output_size, or give it an input.
    return canvas_size();
}
