// A 64x64x64 colour cube stored as a 512x512 picture: 8x8 tiles, one for each level of blue, with
// red running across a tile and green down it. With 4x4 tiles it is 16x16x16, in 64x64 pixels.

const ivec2 cube_table_size = ivec2(512);

// `tiles`, the number on each side, is 8 or 4.
vec3 read_cube_tile(sampler2D table, int tiles, int blue, vec2 red_green) {
    int levels = tiles * tiles;
    vec2 corner = vec2(levels * ivec2(blue & (tiles - 1), blue >> (tiles == 8 ? 3 : 2)));
    return texture(table, (corner + red_green + 0.5) / float(tiles * levels)).rgb;
}

// Trilinear.
vec3 read_cube(sampler2D table, int tiles, vec3 c) {
    int last = tiles * tiles - 1;
    vec3 place = float(last) * clamp(c, 0.0, 1.0);
    int blue = min(int(place.b), last - 1);
    return mix(read_cube_tile(table, tiles, blue, place.rg),
               read_cube_tile(table, tiles, blue + 1, place.rg), place.b - float(blue));
}

vec3 read_cube(sampler2D table, vec3 c) {
    return read_cube(table, 8, c);
}
