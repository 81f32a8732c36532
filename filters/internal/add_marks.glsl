/// Lays a colour on a clear picture once for each mark that covers a pixel, up to `most` times.
/// Input: ink. The colour, which is opaque.
/// Input: marks. The counts. Table.
/// Internal.

uniform float most = 1e30;

vec4 apply(vec4 ink, vec4 marks) {
    return vec4(ink.rgb * min(marks.r, most), min(marks.r, 1.0));
}
