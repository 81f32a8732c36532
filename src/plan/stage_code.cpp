#include "plan/stage_code.h"

#include "graph/registry.h"
#include "ir/transform.h"

#include <algorithm>
#include <unordered_map>

namespace pxw::plan {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

class StageEmitter {
public:
    StageEmitter(ir::Builder& b, const Pipeline& pipeline, const Stage& stage, StageInputs& inputs)
        : b_(b), pipeline_(pipeline), stage_(stage), inputs_(inputs) {}

    std::vector<Pixel> emit() {
        switch (stage_.kind) {
        case StageKind::Filter: return filter();
        case StageKind::Orient: return {orient()};
        case StageKind::Stretch: return {stretch()};
        case StageKind::Premultiply: {
            const Pixel pixel = premultiplied(b_, own(0));
            return {output().bounded ? pixel : cleaned(pixel, false)};
        }
        case StageKind::Unpremultiply:
            return {cleaned(unpremultiplied(b_, own(0)), output().bounded)};
        case StageKind::Round: {
            const Format& format = format_of(PXW_RGBA | output().sample);
            return {unpack(b_, format, pack(b_, format, cleaned(own(0), output().bounded)))};
        }
        case StageKind::Mix: return mix();
        case StageKind::Output: break;
        }
        return {
            cleaned(own(0), !is_float(format_of(pipeline_.output_formats[stage_.detail]).sample))};
    }

private:
    [[nodiscard]] const Edge& input(size_t index) const {
        return pipeline_.edges[stage_.inputs[index]];
    }
    [[nodiscard]] const Edge& output(size_t index = 0) const {
        return pipeline_.edges[stage_.outputs[index]];
    }

    Pixel note_read(size_t index, const Pixel& pixel) {
        for (const Value channel : pixel) {
            read_is_bounded_[channel] |= input(index).bounded;
        }
        return pixel;
    }
    Pixel own(size_t index) { return note_read(index, inputs_.own(stage_.inputs[index])); }
    Pixel fetch(size_t index, Value x, Value y) {
        return note_read(index, inputs_.fetch(stage_.inputs[index], x, y));
    }

    /// A channel that was only passed through is clean already, and stays the same value.
    Pixel cleaned(Pixel pixel, bool bounded) {
        for (Value& channel : pixel) {
            const auto read = read_is_bounded_.find(channel);
            if (read == read_is_bounded_.end() || (bounded && !read->second)) {
                channel = bounded ? b_.op(Op::Saturate, channel) : without_nan(b_, channel);
            }
        }
        return pixel;
    }

    std::array<Value, 2> size(SizeId id) {
        return {b_.block_word(Type::I32, id), b_.block_word(Type::I32, id + 1)};
    }
    Value quad(const Pixel& pixel) {
        return b_.op(Op::MakeQuad, pixel[0], pixel[1], pixel[2], pixel[3]);
    }

    Pixel phi(Pixel first, const Pixel& second) {
        for (size_t i = 0; i < first.size(); ++i) {
            first[i] = b_.phi(first[i], second[i]);
        }
        return first;
    }

    Pixel sample(size_t index, std::array<Value, 2> uv, bool is_table) {
        return bilinear(
            b_, [&](Value x, Value y) { return fetch(index, x, y); }, uv, size(input(index).size),
            !is_table && input(index).alpha == PXW_ALPHA_STRAIGHT);
    }

    std::optional<Value> compiled_in(const ir::Inst& load) {
        const ir::Memory& memory = stage_.filter->program.apply.memories[load.imm];
        const auto index = b_.constant_bits(load.args[0]);
        for (const auto& [place, bits] : stage_.constants) {
            if (memory.space == ir::Space::Block && index && memory.place + *index == place) {
                return b_.constant(load.type, bits);
            }
        }
        return std::nullopt;
    }

    std::vector<Pixel> filter() {
        const glsl::FilterProgram& program = stage_.filter->program;
        std::vector<Pixel> outputs(stage_.outputs.size());
        const auto replace = [&](const ir::Inst& inst) -> std::optional<Value> {
            switch (inst.op) {
            case Op::PixelX: return inputs_.coordinate(0);
            case Op::PixelY: return inputs_.coordinate(1);
            case Op::Load: return compiled_in(inst);
            case Op::Own: return quad(own(inst.imm));
            case Op::Fetch: return quad(fetch(inst.imm, inst.args[0], inst.args[1]));
            case Op::Sample:
                return quad(sample(inst.imm, {inst.args[0], inst.args[1]},
                                   program.apply_inputs[inst.imm].is_table));
            case Op::Emit:
                for (uint32_t i = 0; i < 4; ++i) {
                    outputs[inst.imm][i] = b_.lane(Type::F32, inst.args[0], i);
                }
                outputs[inst.imm] = cleaned(outputs[inst.imm], output(inst.imm).bounded);
                return ir::no_value;
            default: return std::nullopt;
            }
        };
        ir::inline_function(program.apply, b_, replace, stage_.place);
        return outputs;
    }

    Pixel orient() {
        const uint32_t orientation = stage_.detail;
        const bool swapped = swaps_axes(orientation);
        const std::array mirrored = {orientation == 2 || orientation == 3 || orientation >= 7,
                                     orientation == 3 || orientation == 4 || orientation == 6 ||
                                         orientation == 7};
        std::array<Value, 2> stored = {};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            const Value upright = inputs_.coordinate(swapped ? 1 - axis : axis);
            const Value last = b_.sub(size(input(0).size)[axis], b_.i32(1));
            stored[axis] = mirrored[axis] ? b_.sub(last, upright) : upright;
        }
        return fetch(0, stored[0], stored[1]);
    }

    Pixel stretched() {
        std::array<Value, 2> uv = {};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            const Value centre =
                b_.add(b_.convert(Type::F32, inputs_.coordinate(axis)), b_.f32(0.5F));
            uv[axis] = b_.div(centre, b_.convert(Type::F32, size(stage_.size)[axis]));
        }
        return cleaned(sample(0, uv, false), output().bounded);
    }

    Pixel stretch() {
        if (input(0).stage != none) {
            return stretched();
        }
        const auto from = size(input(0).size);
        const auto to = size(stage_.size);
        const Value same_width = b_.op(Op::Eq, from[0], to[0]);
        b_.begin_if(b_.op(Op::And, same_width, b_.op(Op::Eq, from[1], to[1])), true);
        const Pixel as_it_is = own(0);
        b_.begin_else();
        const Pixel resampled = stretched();
        b_.end_if();
        return phi(as_it_is, resampled);
    }

    std::vector<Pixel> mix() {
        std::vector<Pixel> results;
        for (size_t i = 1; i < stage_.inputs.size(); ++i) {
            results.push_back(own(i));
        }
        const Value amount = b_.block_word(Type::F32, stage_.place);
        b_.begin_if(b_.op(Op::Eq, amount, b_.f32(1)), true);
        b_.begin_else();
        const Pixel original = own(0);
        std::vector<Pixel> mixed;
        for (size_t i = 0; i < results.size(); ++i) {
            Pixel mean = weighted_mean(b_, std::array{original, results[i]}, std::array{amount},
                                       input(0).alpha == PXW_ALPHA_STRAIGHT);
            if (!output(i).bounded) { // Infinity times 0 is not 0.
                for (size_t k = 0; k < mean.size(); ++k) {
                    mean[k] = b_.select(b_.op(Op::Eq, amount, b_.f32(0)), original[k], mean[k]);
                }
            }
            mixed.push_back(cleaned(mean, output(i).bounded));
        }
        b_.end_if();
        for (size_t i = 0; i < results.size(); ++i) {
            results[i] = phi(results[i], mixed[i]);
        }
        return results;
    }

    ir::Builder& b_;
    const Pipeline& pipeline_;
    const Stage& stage_;
    StageInputs& inputs_;
    std::unordered_map<Value, bool> read_is_bounded_;
};

} // namespace

std::vector<Pixel> emit_stage(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                              StageInputs& inputs) {
    return StageEmitter(b, pipeline, stage, inputs).emit();
}

} // namespace pxw::plan
