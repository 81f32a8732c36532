// A square given by its radius, as `size` for `window`.

uniform int radius = 1;  /// Taps on each side; 0 counts as 1. Range: 1 to 4. Limits: 0 to 50000.

ivec2 size;

void set_size() {
    int reach = pxw_gpuimage ? min(radius, 4) : radius;
    size = ivec2(2 * max(reach, 1) + 1);
}
