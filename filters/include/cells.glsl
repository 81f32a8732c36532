// Grids of cells that start at the top left corner. Sizes are in pixels.

// A pixel whose centre lies on a border belongs to the later cell, however the product rounds.
vec2 cell_index(ivec2 pixel, vec2 cell_size) {
    return floor((vec2(pixel) + 0.5) * ((1.0 + 5e-7) / cell_size));
}

float square_cell_side(float fraction_of_width) {
    return max(fraction_of_width * float(pxw_input_size.x), 1.0);
}

vec2 square_cell_center(ivec2 pixel, float side) {
    return (cell_index(pixel, vec2(side)) + 0.5) * side;
}

// The colour that a pixel takes from its cell. A clear cell's is hidden, so there it keeps its own.
vec3 visible_color(vec4 cell, vec4 own) {
    return cell.a > 1e-4 || pxw_gpuimage ? cell.rgb : own.rgb;
}
