// A square given by its side, as `size` for `window`.

uniform int kernel_size = 3;  /// The square's side. An even one reaches a pixel further up and
                              /// left. Range: 1 to 32. Limits: 1 to 100001.

ivec2 size;

void setup() {
    size = ivec2(kernel_size);
}
