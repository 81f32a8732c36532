// The hexcone model of colour (HSV), with hues in turns and red at 0.

float highest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}

float chroma(vec3 c) {
    return highest(c) - min(min(c.r, c.g), c.b);
}

// In sixths of a turn, from -1 to 5, and 0 for a grey.
float hue_in_sixths(vec3 c) {
    vec3 slopes = c.gbr - c.brg;
    vec2 sector = vec2(slopes.b, 4.0);
    sector = c.g == highest(c) ? vec2(slopes.g, 2.0) : sector;
    sector = c.r == highest(c) ? vec2(slopes.r, 0.0) : sector;
    return sector.y + sector.x / (chroma(c) + 1e-20);
}

// The colour of this hue whose highest channel is `top` and whose lowest is `spread` less.
vec3 from_hue(float turns, float top, float spread) {
    vec3 away = abs(6.0 * fract(turns) - vec3(3.0, 2.0, 4.0));
    vec3 pure = clamp(vec3(away.r - 1.0, 2.0 - away.gb), 0.0, 1.0);
    return pure * spread + (top - spread);
}
