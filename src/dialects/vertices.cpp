#include "dialects/vertices.h"

#include "ir/transform.h"

namespace pxw::dialects {
namespace {

using glsl::Scalar;
using ir::Op;
using ir::Type;

/// Each corner's words. Bit 0 of its number is its u, and bit 1 its v.
using Corners = std::array<glsl::Vector, 4>;

struct Hit {
    Scalar is_inside;
    Scalar u;
    Scalar v;
};

Corners run_at_corners(ir::Builder& b, const ir::Function& function) {
    Corners corners;
    for (uint32_t corner = 0; corner < 4; ++corner) {
        ir::inline_function(function, b, [&](const ir::Inst& inst) -> std::optional<ir::Value> {
            if (inst.op == Op::PixelX || inst.op == Op::PixelY) {
                return b.constant(Type::I32, inst.op == Op::PixelX ? corner % 2 : corner / 2);
            }
            if (inst.op == Op::Emit) {
                corners[corner].emplace_back(b, b.lane(Type::F32, inst.args[0], 0));
                return ir::no_value;
            }
            return std::nullopt;
        });
    }
    return corners;
}

bool fills_the_picture(const Corners& corners) {
    for (uint32_t corner = 0; corner < 4; ++corner) {
        const glsl::Vector& position = corners[corner];
        if (position[0].known() != (corner % 2 == 0 ? -1.0F : 1.0F) ||
            position[1].known() != (corner / 2 == 0 ? -1.0F : 1.0F) ||
            position[2].known() != 0.0F || position[3].known() != 1.0F) {
            return false;
        }
    }
    return true;
}

/// By Olano and Greer's homogeneous method, which needs no clipping and corrects for perspective.
Hit hit_triangle(const Corners& corners, const std::array<uint32_t, 3>& triangle, Scalar x,
                 Scalar y) {
    const auto edge = [&](size_t opposite, Scalar px, Scalar py, Scalar pw) {
        const glsl::Vector& p = corners[triangle[(opposite + 1) % 3]];
        const glsl::Vector& q = corners[triangle[(opposite + 2) % 3]];
        return (p[1] * q[3] - p[3] * q[1]) * px + (p[3] * q[0] - p[0] * q[3]) * py +
               (p[0] * q[1] - p[1] * q[0]) * pw;
    };
    const glsl::Vector& first = corners[triangle[0]];
    const Scalar area = edge(0, first[0], first[1], first[3]);
    const glsl::Vector weights = {edge(0, x, y, 1) / area, edge(1, x, y, 1) / area,
                                  edge(2, x, y, 1) / area};
    const Scalar sum = weights[0] + weights[1] + weights[2];
    Hit hit = {(0 < apply(Op::Abs, area)) & (0 < sum), 0, 0};
    Scalar depth = 0;
    for (size_t i = 0; i < 3; ++i) {
        // The margin leaves no crack along the diagonal.
        hit.is_inside = hit.is_inside & (sum * -1e-6 <= weights[i]);
        const uint32_t corner = triangle[i];
        hit.u = hit.u + weights[i] / sum * (corner % 2 == 0 ? 0 : 1);
        hit.v = hit.v + weights[i] / sum * (corner < 2 ? 0 : 1);
        depth = depth + weights[i] * corners[corner][2];
    }
    // A projection whose near plane is at 0 puts everything on the far plane, which is inside.
    hit.is_inside = hit.is_inside & (apply(Op::Abs, depth) <= 1.0001);
    return hit;
}

} // namespace

VertexCode lower_vertex_shader(const StageSource& source, glsl::Survey& survey,
                               const Bindings& bindings, const PassFacts& pass) {
    const glsl::SyntaxTree& tree = survey.tree();
    const glsl::Routine* entry = find_routine(tree, "main", 0);
    if (entry == nullptr) {
        glsl::refuse({&tree.main_file()}, "a vertex shader needs a function 'void main()'");
    }
    VertexCode code;
    std::vector<const glsl::Symbol*> outputs;
    for (const glsl::Symbol* global : tree.globals()) {
        if (glsl::view_of(global->getName()) == position_global ||
            (source.outputs.contains(name_of(*global)) &&
             global->getQualifier().storage == glslang::EvqGlobal &&
             global->getBasicType() == glslang::EbtFloat)) {
            outputs.push_back(global);
            code.outputs.emplace_back(name_of(*global), glsl::word_count(global->getType()));
        }
    }
    Host host(bindings, pass, tree, [&](Host& self, glsl::Lowering& lowering) {
        ir::Builder& b = lowering.builder();
        for (const glsl::Symbol* output : outputs) {
            lowering.declare(*output, {});
        }
        std::vector<glsl::Words> no_arguments;
        self.run(
            lowering,
            {glsl::size_at(b, glsl::header::output_size), {b.op(Op::PixelX), b.op(Op::PixelY)}},
            *entry, no_arguments);
        uint32_t index = 0;
        for (const glsl::Symbol* output : outputs) {
            for (const ir::Value word : lowering.value_of(*output)) {
                b.emit(Op::Emit, Type::Void, index++, b.op(Op::MakeQuad, word, word, word, word));
            }
        }
    });
    code.function = glsl::lower(survey, host);
    return code;
}

ir::Value rasterise(ir::Builder& b, const VertexCode& code, Invocation& fragment) {
    const Corners corners = run_at_corners(b, code.function);
    Hit hit = {{b, b.boolean(true)}, {b, fragment.uv[0]}, {b, fragment.uv[1]}};
    if (!fills_the_picture(corners)) {
        const Hit under = hit_triangle(corners, {0, 1, 2}, hit.u * 2 - 1, hit.v * 2 - 1);
        const Hit over = hit_triangle(corners, {1, 3, 2}, hit.u * 2 - 1, hit.v * 2 - 1);
        hit = {under.is_inside | over.is_inside, select(over.is_inside, over.u, under.u),
               select(over.is_inside, over.v, under.v)};
    }
    const Scalar past_diagonal = apply(Op::Max, hit.u + hit.v - 1, 0);
    size_t word = 0;
    for (const auto& [name, words] : code.outputs) {
        for (const size_t end = word + words; word < end; ++word) {
            const Scalar origin = corners[0][word];
            const auto from = [](Scalar start, Scalar finish) {
                return start.value() == finish.value() ? start.constant(Type::F32, 0)
                                                       : finish - start;
            };
            const Scalar across = from(origin, corners[1][word]);
            const Scalar twist = from(across, from(corners[2][word], corners[3][word]));
            fragment.varyings[name].push_back((origin + across * hit.u +
                                               from(origin, corners[2][word]) * hit.v +
                                               twist * past_diagonal)
                                                  .value());
        }
    }
    return hit.is_inside.value();
}

} // namespace pxw::dialects
