// A 64x64x64 colour cube stored as a 512x512 picture: 8x8 tiles, one for each level of blue, with
// red running across a tile and green down it.

const ivec2 cube_table_size = ivec2(512);

vec3 read_cube_tile(sampler2D table, int blue, vec2 red_green) {
    vec2 corner = vec2(64 * ivec2(blue & 7, blue >> 3));
    return texture(table, (corner + red_green + 0.5) / vec2(cube_table_size)).rgb;
}

// Trilinear.
vec3 read_cube(sampler2D table, vec3 c) {
    vec3 place = 63.0 * clamp(c, 0.0, 1.0);
    int blue = min(int(place.b), 62);
    return mix(read_cube_tile(table, blue, place.rg), read_cube_tile(table, blue + 1, place.rg),
               place.b - float(blue));
}
