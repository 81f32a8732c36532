#include "glsl/compile_filter.h"

#include "glsl/derivatives.h"
#include "glsl/doc_comments.h"
#include "glsl/environment_code.h"
#include "glsl/filter_interface.h"
#include "glsl/filter_preamble.h"
#include "glsl/lowering.h"
#include "glsl/size_limits.h"

#include <algorithm>
#include <utility>

namespace pxw::glsl {
namespace {

using namespace glslang;
using ir::Op;
using ir::Type;
using ir::Value;

uint32_t input_of(Lowering& lowering, const Operand& sampler) {
    const auto input = lowering.builder().constant_bits(sampler.scalars[0].value());
    if (!input) {
        refuse(lowering.location(), "the choice of a sampler cannot be left until the filter runs");
    }
    return *input;
}

bool calls(const TIntermOperator& node, std::string_view name_and_bracket) {
    return node.getOp() == EOpFunctionCall &&
           view_of(node.getAsAggregate()->getName()).starts_with(name_and_bracket);
}

bool is_requirement(const TIntermOperator& node) { return calls(node, "pxw_require(b1;"); }
bool is_count(const TIntermOperator& node) { return calls(node, "pxw_count(vi2;i1;"); }
bool is_put(const TIntermOperator& node) {
    return calls(node, "pxw_put(vi2;vf4;") || calls(node, "pxw_put(i1;vi2;vf4;");
}

bool is_fetch(TOperator op) { return op == EOpTextureFetch || op == EOpTextureFetchOffset; }
bool is_sample(TOperator op) {
    return op == EOpTexture || op == EOpTextureLod || op == EOpTextureOffset ||
           op == EOpTextureLodOffset;
}

/// What set-up and apply() share.
class FilterEnvironment : public Environment {
public:
    FilterEnvironment(const FilterInterface& filter, FilterProgram& program)
        : filter_(filter), program_(program) {}

    Place find_global(Lowering& lowering, const Symbol& symbol) override {
        ir::Builder& b = lowering.builder();
        const std::string_view name = view_of(symbol.getName());
        if (const auto slot = filter_.uniforms.find(symbol.getId());
            slot != filter_.uniforms.end()) {
            return block_place(b, slot->second, true);
        }
        if (const auto input = filter_.samplers.find(symbol.getId());
            input != filter_.samplers.end()) {
            return Place::temporary({b.constant(Type::I32, input->second)});
        }
        if (name == "pxw_input_size") {
            return Place::temporary(size_at(b, header::input_size(0)));
        }
        if (name == "pxw_input_sizes") {
            return block_place(b, {header::input_size(0), 2 * header::max_inputs}, true);
        }
        for (const auto& [word, place] :
             {std::pair("pxw_gpuimage", header::gpuimage),
              std::pair("pxw_input_format", header::input_format),
              std::pair("pxw_input_bounded", header::input_bounded),
              std::pair("pxw_input_alpha", header::input_alpha),
              std::pair("pxw_input_transfer", header::input_transfer),
              std::pair("pxw_input_primaries", header::input_primaries),
              std::pair("pxw_input_fields", header::input_fields),
              std::pair("pxw_input_peak", header::input_peak), std::pair("pxw_time", header::time),
              std::pair("pxw_frame_number", header::frame_number)}) {
            if (name == word) {
                program_.reads_time |= place == header::time || place == header::frame_number;
                return block_place(b, {place, 1}, true);
            }
        }
        refuse(lowering.location(), "'{}' is not available in {}", name,
               name.starts_with("pxw_") ? "set-up, only in apply()" : "a filter");
    }

    [[nodiscard]] std::string_view why_read_only() const override {
        return "set-up writes this global, so apply() may only read it";
    }

protected:
    void bind_setup_globals(Lowering& lowering, bool read_only) const {
        for (const auto& [global, slot] : filter_.setup_globals) {
            lowering.bind(*global, block_place(lowering.builder(), slot, read_only));
        }
    }

    const FilterInterface& filter_;
    FilterProgram& program_;
};

class SetupEnvironment : public FilterEnvironment {
public:
    using FilterEnvironment::FilterEnvironment;

    void build(Lowering& lowering) override {
        bind_setup_globals(lowering, false);
        std::vector<const Routine*> routines(filter_.setup.size());
        std::ranges::transform(filter_.setup, routines.begin(), &SetupRoutine::routine);
        lowering.start_globals(routines);
        ir::Builder& b = lowering.builder();
        for (auto [routine, place, least] : filter_.setup) {
            std::vector<Words> no_arguments;
            for (const Value word : lowering.call(*routine, no_arguments)) {
                b.store(block_place(b, {place++, 1}, false).base, b.i32(0),
                        b.op(Op::Max, b.convert(Type::I32, word), b.i32(least)));
            }
        }
    }

    std::optional<Words> perform(Lowering& lowering, const TIntermOperator& node,
                                 std::span<const Operand> operands) override {
        ir::Builder& b = lowering.builder();
        if (is_requirement(node)) {
            b.emit(Op::Require, Type::Void, message_at(lowering.location()),
                   operands[0].scalars[0].value());
            return Words();
        }
        if (is_fetch(node.getOp()) || is_sample(node.getOp())) {
            refuse(lowering.location(), "pixels cannot be read in set-up, only in apply()");
        }
        if (is_put(node) || is_count(node)) {
            refuse(lowering.location(), "pixels cannot be written in set-up, only in scatter()");
        }
        if (node.getOp() != EOpTextureQuerySize) {
            return std::nullopt;
        }
        if (!program_.graph.empty()) {
            refuse(lowering.location(),
                   "a composite's set-up has pxw_input_sizes, but not textureSize");
        }
        return size_at(b, header::input_size(input_of(lowering, operands[0])));
    }

    [[nodiscard]] bool unrolls_loops() const override { return false; }

private:
    uint32_t message_at(Location where) {
        std::string message = joined(where.file->comment_of("pxw_require", where.line));
        if (message.empty()) {
            message = fmt::format("The requirement at {} does not hold.",
                                  Location{where.file, where.line}.text());
        }
        std::vector<std::string>& messages = program_.requirements;
        const auto index =
            static_cast<uint32_t>(std::ranges::find(messages, message) - messages.begin());
        if (index == messages.size()) {
            messages.push_back(std::move(message));
        }
        return index;
    }
};

class ApplyEnvironment : public FilterEnvironment {
public:
    using FilterEnvironment::FilterEnvironment;

    void build(Lowering& lowering) override {
        ir::Builder& b = lowering.builder();
        make_coordinates(b);
        bind_setup_globals(lowering, true);
        lowering.start_globals({&filter_.apply, 1});
        if (program_.writes != Writes::OwnPixel) {
            std::vector<Words> worker = {coordinates_["pxw_pixel"]};
            lowering.call(*filter_.apply, worker);
            return;
        }

        const std::vector<const Symbol*>& parameters = filter_.apply->parameters;
        std::vector<Words> arguments(parameters.size());
        uint32_t input = 0;
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (parameters[i]->getQualifier().isParamInput()) {
                arguments[i] = lanes_of(b, b.emit(Op::Own, Type::Quad, input++));
            }
        }
        uint32_t output = 0;
        const auto emit = [&](const Words& color) {
            const Words c = lowering.unless_discarded(color);
            b.emit(Op::Emit, Type::Void, output++, b.op(Op::MakeQuad, c[0], c[1], c[2], c[3]));
        };
        emit(lowering.call(*filter_.apply, arguments));
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (parameters[i]->getQualifier().isParamOutput()) {
                emit(arguments[i]);
            }
        }
    }

    Place find_global(Lowering& lowering, const Symbol& symbol) override {
        if (symbol.getName() == "pxw_frame") {
            program_.counts_frames = true;
            return block_place(lowering.builder(), {header::frame, 1}, true);
        }
        const auto found = coordinates_.find(view_of(symbol.getName()));
        return found != coordinates_.end() ? Place::temporary(found->second)
                                           : FilterEnvironment::find_global(lowering, symbol);
    }

    std::optional<Words> perform(Lowering& lowering, const TIntermOperator& node,
                                 std::span<const Operand> operands) override {
        const TOperator op = node.getOp();
        if (is_requirement(node)) {
            refuse(lowering.location(), "pxw_require is not available in apply(), only in set-up");
        }
        if (is_put(node) || is_count(node)) {
            write_anywhere(lowering, operands, is_count(node));
            return Words();
        }
        if (!is_fetch(op) && !is_sample(op) && op != EOpTextureQuerySize) {
            return can_discard() ? mark_derivative(op, operands) : std::nullopt;
        }
        ir::Builder& b = lowering.builder();
        const uint32_t input = input_of(lowering, operands[0]);
        Words size = size_at(b, header::input_size(input));
        if (op == EOpTextureQuerySize) {
            return size;
        }
        Vector at = operands[1].scalars;
        if (op == EOpTextureOffset || op == EOpTextureLodOffset || op == EOpTextureFetchOffset) {
            const Vector& offset = operands[op == EOpTextureOffset ? 2 : 3].scalars;
            for (size_t axis = 0; axis < 2; ++axis) {
                const Scalar extent = Scalar(b, size[axis]).converted(Type::F32);
                at[axis] = at[axis] + (is_fetch(op) ? offset[axis]
                                                    : offset[axis].converted(Type::F32) / extent);
            }
        }
        const Op read = is_fetch(op) ? Op::Fetch : Op::Sample;
        return lanes_of(b, b.emit(read, Type::Quad, input, at[0].value(), at[1].value()));
    }

    [[nodiscard]] bool can_discard() const override { return program_.writes == Writes::OwnPixel; }

private:
    void write_anywhere(Lowering& lowering, std::span<const Operand> operands, bool counts) {
        ir::Builder& b = lowering.builder();
        if (program_.writes == Writes::OwnPixel) {
            refuse(lowering.location(), "pxw_put and pxw_count are only for scatter()");
        }
        if (std::exchange(has_written_, true) && counts != (program_.writes == Writes::Counts)) {
            refuse(lowering.location(), "a filter cannot use both pxw_put and pxw_count");
        }
        program_.writes = counts ? Writes::Counts : Writes::Anywhere;
        const auto output =
            operands.size() == 3 ? b.constant_bits(operands[0].scalars[0].value()) : 0U;
        if (!output || *output >= limit::outputs) {
            refuse(lowering.location(), "an output's number must be a constant from 0 to {}",
                   limit::outputs - 1);
        }
        program_.output_count = std::max(program_.output_count, *output + 1);
        const Vector& at = operands[operands.size() - 2].scalars;
        const Vector& c = operands.back().scalars;
        const Value value =
            counts ? c[0].value()
                   : b.op(Op::MakeQuad, c[0].value(), c[1].value(), c[2].value(), c[3].value());
        b.emit({.op = counts ? Op::Count : Op::Put,
                .type = Type::Void,
                .args = {at[0].value(), at[1].value(), value, ir::no_value},
                .imm = *output});
    }

    /// Before any branch, so that all uses share them.
    void make_coordinates(ir::Builder& b) {
        const Words pixel = {b.op(Op::PixelX), b.op(Op::PixelY)};
        const Words size = size_at(b, header::output_size);
        Words uv;
        for (size_t axis = 0; axis < 2; ++axis) {
            const Value centre = b.add(b.convert(Type::F32, pixel[axis]), b.f32(0.5F));
            uv.push_back(b.div(centre, b.convert(Type::F32, size[axis])));
        }
        coordinates_ = {{"pxw_pixel", pixel}, {"pxw_size", size}, {"pxw_uv", uv}};
    }

    std::map<std::string_view, Words> coordinates_;
    bool has_written_ = false;
};

} // namespace

FilterProgram compile_filter(std::string_view file_name, std::string_view source,
                             const IncludeFinder& find_include) {
    const SyntaxTree tree(file_name, source, filter_preamble(), find_include);
    Survey survey(tree);
    FilterProgram program;
    const FilterInterface filter = read_interface(survey, program);
    SetupEnvironment setup(filter, program);
    program.setup = lower(survey, setup);
    if (filter.apply != nullptr) {
        ApplyEnvironment apply(filter, program);
        program.apply = with_derivatives(lower(survey, apply), tree.location(*filter.apply->node));
    }
    return program;
}

} // namespace pxw::glsl
