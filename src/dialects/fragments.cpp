#include "dialects/fragments.h"

#include "glsl/derivatives.h"

namespace pxw::dialects {
namespace {

using glsl::Words;
using ir::Op;
using ir::Type;

const glsl::Routine& find_entry(const glsl::SyntaxTree& tree, Entry entry) {
    struct Form {
        std::string_view name;
        std::string_view text;
        std::vector<uint32_t> parameters; ///< The components of each.
    };
    const Form form = entry == Entry::Main ? Form{"main", "void main()", {}}
                      : entry == Entry::Transition
                          ? Form{"transition", "vec4 transition(vec2 uv)", {2}}
                          : Form{"mainImage", "void mainImage(out vec4, vec2)", {4, 2}};
    const glsl::Routine* routine = find_routine(tree, form.name, form.parameters.size());
    bool fits =
        routine != nullptr && (entry != Entry::Transition ||
                               glsl::is_vector_of(routine->node->getType(), glslang::EbtFloat, 4));
    for (size_t i = 0; fits && i < form.parameters.size(); ++i) {
        const glsl::Symbol& parameter = *routine->parameters[i];
        const glslang::TQualifier& qualifier = parameter.getQualifier();
        fits = glsl::is_vector_of(parameter.getType(), glslang::EbtFloat, form.parameters[i]) &&
               (form.parameters[i] == 4 ? qualifier.isParamOutput() : qualifier.isParamInput());
    }
    if (!fits) {
        const glsl::Location top = {&tree.main_file()};
        refuse(tree.main_file().find_word(form.name).value_or(top),
               "the shader needs a function '{}'", form.text);
    }
    return *routine;
}

/// Declares the shader's outputs, and gives that which is its colour: its own first, if it has one.
const glsl::Symbol& declare_outputs(glsl::Lowering& lowering, const glsl::SyntaxTree& tree) {
    std::vector<const glsl::Symbol*> colors;
    for (const glsl::Symbol* global : tree.globals()) {
        const bool is_ours = glsl::view_of(global->getName()) == color_global;
        if (is_ours || global->getQualifier().storage == glslang::EvqVaryingOut) {
            lowering.declare(*global, {});
            if (is_ours || glsl::is_vector_of(global->getType(), glslang::EbtFloat, 4)) {
                colors.push_back(global);
            }
        }
    }
    return *colors.at(colors.size() > 1 ? 1 : 0);
}

Words output_size_in(ir::Builder& b, const Bindings& bindings) {
    Words size = glsl::size_at(b, glsl::header::input_size(0));
    if (const auto& parameter = bindings.output_size; parameter && parameter->is_set_place) {
        const ir::Value is_set =
            b.op(Op::Ne, b.block_word(Type::U32, *parameter->is_set_place), b.u32(0));
        const Words wanted = glsl::size_at(b, parameter->variable.place);
        size = {b.select(is_set, wanted[0], size[0]), b.select(is_set, wanted[1], size[1])};
    }
    b.emit(Op::Require, Type::Void, 0, b.op(Op::Lt, b.i32(0), size[0]));
    return size;
}

ir::Function lower_size_shader(const StageSource& source, const Bindings& bindings) {
    const glsl::SyntaxTree tree = source.parse();
    glsl::Survey survey(tree);
    const PassFacts no_pass;
    Host host(bindings, no_pass, tree, [&](Host& self, glsl::Lowering& lowering) {
        ir::Builder& b = lowering.builder();
        std::vector<Words> no_arguments;
        const Words size = self.run(lowering, {output_size_in(b, bindings), {b.f32(0), b.f32(0)}},
                                    *find_routine(tree, "pxw_pass_size", 0), no_arguments);
        const uint32_t memory = b.add_memory({ir::Space::Block, 2, glsl::header::output_size});
        for (int32_t axis = 0; axis < 2; ++axis) {
            // The planner refuses what is too large; this only keeps it an int. NaN becomes 1.
            const ir::Value side = b.select(b.op(Op::Lt, b.f32(1), size[axis]),
                                            b.op(Op::Min, size[axis], b.f32(0x1p30F)), b.f32(1));
            b.store(memory, b.i32(axis), b.convert(Type::I32, side));
        }
    });
    return glsl::lower(survey, host);
}

} // namespace

ir::Function lower_fragment_shader(Entry entry, glsl::Survey& survey, const Bindings& bindings,
                                   const PassFacts& pass, const VertexCode* vertices) {
    const glsl::SyntaxTree& tree = survey.tree();
    const glsl::Routine& routine = find_entry(tree, entry);
    Host host(bindings, pass, tree, [&](Host& self, glsl::Lowering& lowering) {
        ir::Builder& b = lowering.builder();
        Invocation fragment = fragment_invocation(b, b.op(Op::PixelY));
        const ir::Value is_covered =
            vertices != nullptr ? rasterise(b, *vertices, fragment) : b.boolean(true);
        const glsl::Symbol& output = declare_outputs(lowering, tree);
        std::vector<Words> arguments;
        if (entry == Entry::Transition) {
            arguments = {fragment.uv};
        } else if (entry == Entry::MainImage) {
            arguments = {Words(4, b.f32(0)), fragment.pixel_centre};
        }
        Words color = self.run(lowering, fragment, routine, arguments);
        if (entry == Entry::Main) {
            color = lowering.value_of(output);
        } else if (entry == Entry::MainImage) {
            color = {arguments[0][0], arguments[0][1], arguments[0][2], b.f32(1)};
        }
        color = lowering.unless_discarded(color);
        for (ir::Value& channel : color) {
            channel = b.select(is_covered, channel, b.f32(0));
        }
        b.emit(Op::Emit, Type::Void, 0, b.op(Op::MakeQuad, color[0], color[1], color[2], color[3]));
    });
    return glsl::with_derivatives(glsl::lower(survey, host), tree.location(*routine.node));
}

ir::Function lower_size(const Design& design, const BufferDesign* buffer, const ShaderText& text,
                        const Bindings& bindings) {
    const BufferDesign sized = buffer != nullptr ? *buffer : BufferDesign{};
    const ShaderText shader(text.file().name(),
                            fmt::format("vec2 pxw_pass_size() {{ return vec2(({}), ({})); }}",
                                        sized.width.empty() ? "pxw_size.x" : sized.width,
                                        sized.height.empty() ? "pxw_size.y" : sized.height));
    try {
        return lower_size_shader(StageSource(design, shader, false), bindings);
    } catch (const Error&) {
        refuse(text.at(sized.line), "the WIDTH or HEIGHT of '{}' is no equation", sized.sampler);
    }
}

} // namespace pxw::dialects
