#include "backends/gles30/shaders.h"

#include "backends/compute/printer.h"

#include <fmt/core.h>

#include <algorithm>

namespace pxw::backend::gles30 {
namespace {

using compute::Spelling;
using ir::Op;
using ir::Type;

constexpr std::string_view heading = R"(#version 300 es
precision highp float;
precision highp int;
precision highp usampler2DArray;
)";

constexpr std::string_view texel = R"(uvec4 texel(usampler2DArray plane, ivec3 fold, ivec2 at) {
    ivec2 cell = at >> fold.xy;
    return texelFetch(plane, ivec3(at - (cell << fold.xy), cell.y * fold.z + cell.x), 0);
})";

constexpr auto pixel_operations = std::to_array<Spelling>({
    {Op::PixelX, "pixel.x"},
    {Op::PixelY, "pixel.y"},
    {Op::Fetch, "texel(plane{imm}, folds[{imm}], ivec2({a}, {b}))", Type::Void, Type::Void, texel},
    {Op::Emit, "target{imm} = {a}"},
    {Op::Put, "if (put(ivec2({a}, {b}), {c})) return"},
});

constexpr std::string_view covering_triangle = R"(
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
)";

// A device may also run the neighbours of the last pixels, which must not be led astray.
constexpr std::string_view fill_main = R"(
void main() {
    run(min(ivec2(gl_FragCoord.xy) + tile.xy, workers - 1));
}
)";

constexpr std::string_view own_put = R"(bool has_put = false;

bool put(ivec2 at, uvec4 value) {
    target0 = value;
    has_put = true;
    return false;
}
)";
constexpr std::string_view own_put_main = R"(
void main() {
    run(min(ivec2(gl_FragCoord.xy) + tile.xy, workers - 1));
    if (!has_put) discard;
}
)";

constexpr std::string_view point_put = R"(uniform int turn;
flat out uvec4 put_value;
int puts = 0;

bool put(ivec2 at, uvec4 value) {
    if (puts++ != turn) return false;
    at -= tile.xy;
    if (all(lessThan(uvec2(at), uvec2(tile.zw)))) {
        gl_Position = vec4(vec2(2 * at + 1 - tile.zw) / vec2(tile.zw), 0.0, 1.0);
    }
    put_value = value;
    return true;
}
)";
// Far outside on all axes, as some devices clip points only by their depth.
constexpr std::string_view point_main = R"(
void main() {
    gl_Position = vec4(4.0, 4.0, 4.0, 1.0);
    gl_PointSize = 1.0;
    put_value = uvec4(0u);
    run(ivec2(gl_VertexID, gl_InstanceID));
}
)";
constexpr std::string_view point_fragment = R"(
flat in uvec4 put_value;
layout(location = 0) out uvec4 target0;

void main() { target0 = put_value; }
)";

constexpr std::string_view packing_main = R"(
uniform usampler2DArray plane0;
uniform ivec3 folds[1];
uniform ivec2 workers;
flat out uvec4 words;

uint word_at(int index, int y) {
    const int samples = 32 / bits;
    uint word = 0u;
    for (int i = 0; i < samples; ++i) {
        int place = index * samples + i;
        int x = place / channels;
        uvec4 pixel = texel(plane0, folds[0], ivec2(min(x, workers.y - 1), y));
        int channel = place - x * channels;
        uvec2 pair = channel < 2 ? pixel.xy : pixel.zw;
        word |= ((channel & 1) == 0 ? pair.x : pair.y) << (i * bits);
    }
    return word;
}

void main() {
    int y = gl_VertexID / workers.x;
    int first = 4 * (gl_VertexID - y * workers.x);
    words = uvec4(word_at(first, y), word_at(first + 1, y), word_at(first + 2, y),
                  word_at(first + 3, y));
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
)";

std::string with_heading(std::string_view text) { return std::string(heading).append(text); }

std::string interface_of(const Schedule& schedule, const Draw& draw) {
    std::string text = "\nuniform ivec2 workers;\nuniform ivec4 tile;\n";
    for (uint32_t unit = 0; unit < schedule.units(); ++unit) {
        text += fmt::format("uniform usampler2DArray plane{};\n", unit);
    }
    if (schedule.units() > 0) {
        text += fmt::format("uniform ivec3 folds[{}];\n", schedule.units());
    }
    if (draw.kind == Draw::Kind::Points) {
        return text.append(point_put);
    }
    for (size_t i = 0; i < draw.targets.size(); ++i) {
        text += fmt::format("layout(location = {0}) out uvec4 target{0};\n", i);
    }
    return text.append(draw.kind == Draw::Kind::OwnPuts ? own_put : "");
}

/// All but main(), which calls run() for a worker.
std::string print_run(const Schedule& schedule, const Draw& draw) {
    compute::Dialect dialect = compute::opengl_glsl(true, false);
    std::vector<Spelling> preferred(pixel_operations.begin(), pixel_operations.end());
    std::ranges::copy(dialect.preferred, std::back_inserter(preferred));
    dialect.preferred = preferred;
    dialect.preamble = "";
    dialect.entry = "void run(ivec2 pixel) {{";
    dialect.uniforms = "layout(std140) uniform B_{name} {{ {type} {name}[{size}]; }};";
    const compute::ComputeKernel kernel = {.body = draw.body,
                                           .uniform_words = schedule.uniform_words};
    std::string run = compute::print(kernel, dialect);
    return with_heading(interface_of(schedule, draw)) + run.erase(0, 1);
}

} // namespace

Shaders shaders_for(const Schedule& schedule, const Draw& draw) {
    std::string run = print_run(schedule, draw);
    if (draw.kind == Draw::Kind::Points) {
        return {run.append(point_main), with_heading(point_fragment)};
    }
    return {with_heading(covering_triangle),
            run.append(draw.kind == Draw::Kind::Fill ? fill_main : own_put_main)};
}

Shaders packing_shaders(uint32_t pixel_bytes) {
    const TexelShape shape(pixel_bytes);
    return {fmt::format("{}\nconst int channels = {};\nconst int bits = {};\n\n{}\n{}", heading,
                        shape.channels, 8 * shape.channel_bytes, texel, packing_main),
            with_heading("\nvoid main() {}\n"), "words"};
}

} // namespace pxw::backend::gles30
