/// Makes a progressive frame of each interlaced one, with no delay. It keeps the earlier field.
/// The other keeps its detail where nothing has moved since the last frame. Where something has,
/// and all over the first frame, it is interpolated along edges. Put it before other filters.
/// Alpha: any. Channelwise.

uniform sampler2D source;    /// The picture.
uniform sampler2D previous;  /// Past: source.

uniform int field_order = 0;  /// Which field is earlier. `auto` follows the frame's tag, and passes
                              /// a progressive frame unchanged.
                              /// Values: auto, top_first, bottom_first. Structural.

const int steepest_lean = 2;      // In pixels along a line, for each line across.
const float least_motion = 2e-5;  // The past may have been rounded to 16 bits.

int output_fields() {
    return PXW_FIELDS_PROGRESSIVE;
}

vec4 weighable(vec4 c) {
    return pxw_input_alpha == PXW_ALPHA_STRAIGHT ? vec4(c.rgb * c.a, c.a) : c;
}

vec4 in_input_alpha(vec4 c) {
    if (pxw_input_alpha != PXW_ALPHA_STRAIGHT) return c;
    return vec4(c.a > 0.0 ? c.rgb / c.a : vec3(0.0), c.a);
}

vec4 read(sampler2D image, ivec2 at) {
    return weighable(texelFetch(image, at, 0));
}

float gap(vec4 a, vec4 b) {
    vec4 each = abs(a - b);
    return max(max(each.r, each.g), max(each.b, each.a));
}

// Each direction weighs by how well the two lines match along it. A hard choice would flicker.
vec4 along_edges(ivec2 above, ivec2 below, ivec2 along) {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int lean = -steepest_lean; lean <= steepest_lean; ++lean) {
        float mismatch = 0.02 * float(1 + abs(lean));
        for (int i = -1; i <= 1; ++i) {
            mismatch += gap(read(source, above + (i + lean) * along),
                            read(source, below + (i - lean) * along));
        }
        float weight = 1.0 / (mismatch * mismatch);
        weight *= weight;
        sum += weight * (read(source, above + lean * along) + read(source, below - lean * along));
        total += 2.0 * weight;
    }
    vec4 a = read(source, above), b = read(source, below);
    return clamp(sum / total, min(a, b), max(a, b));
}

vec4 apply() {
    int fields = field_order != 0 ? field_order : pxw_input_fields;
    bool lines_are_rows = fields <= PXW_FIELDS_BOTTOM_FIRST;
    int line = lines_are_rows ? pxw_pixel.y : pxw_pixel.x;
    int lines = lines_are_rows ? pxw_size.y : pxw_size.x;
    int kept = fields == PXW_FIELDS_TOP_FIRST || fields == PXW_FIELDS_LEFT_FIRST ? 0 : 1;
    vec4 own = texelFetch(source, pxw_pixel, 0);
    if (fields == PXW_FIELDS_PROGRESSIVE || (line & 1) == kept || lines == 1) return own;

    ivec2 across = lines_are_rows ? ivec2(0, 1) : ivec2(1, 0);
    ivec2 above = pxw_pixel + (line > 0 ? -across : across);
    ivec2 below = pxw_pixel + (line + 1 < lines ? across : -across);
    vec4 c = along_edges(above, below, across.yx);
    if (pxw_frame == 0) return in_input_alpha(c);

    // This line was seen half a frame before the kept field, and half a frame after it.
    vec4 before = read(previous, pxw_pixel), after = weighable(own);
    float beside = gap(read(source, above), read(previous, above)) +
                   gap(read(source, below), read(previous, below));
    float motion = 0.5 * max(gap(before, after), beside);
    vec4 between = 0.5 * (before + after);
    if (motion < least_motion) return own;
    return in_input_alpha(clamp(c, between - motion, between + motion));
}
