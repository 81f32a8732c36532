// What a jump flood records of a pixel's nearest seed, in 16-bit channels: its position in red and
// green, and in blue whether there is one yet.

vec4 seed_record(ivec2 pixel, bool is_seed) {
    return vec4(vec2(pixel) / 65535.0, is_seed, 1.0);
}

vec2 seed_position(vec4 record) {
    return floor(record.xy * 65535.0 + 0.5);
}

bool has_seed(vec4 record) {
    return record.b > 0.5;
}
