/// Mixes a colour into the pixels that any mark covers.
/// Input: source. The picture.
/// Input: marks. The counts. Table.
/// Internal.

uniform vec4 color;

vec4 apply(vec4 source, vec4 marks) {
    return marks.r > 0.0 ? vec4(mix(source.rgb, color.rgb, color.a), source.a) : source;
}
