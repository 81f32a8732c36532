#include "plan/stage_code.h"

#include "glsl/compute_interface.h"
#include "graph/registry.h"
#include "ir/transform.h"
#include "plan/feed_code.h"
#include "plan/yuv_code.h"

#include <unordered_map>

namespace pxw::plan {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

class StageEmitter {
public:
    StageEmitter(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                 StagePictures& pictures)
        : b_(b), pipeline_(pipeline), stage_(stage), pictures_(pictures) {}

    std::vector<Pixel> emit() {
        switch (stage_.kind) {
        case StageKind::Filter: return filter();
        case StageKind::FromYuv: return {emit_from_yuv(b_, pipeline_, stage_, pictures_)};
        case StageKind::ToYuv: return emit_to_yuv(b_, pipeline_, stage_, pictures_);
        case StageKind::Repack: return {emit_repack(b_, stage_, pictures_)};
        case StageKind::Weigh: return {emit_weigh(b_, stage_, pictures_)};
        case StageKind::Orient: return {orient()};
        case StageKind::Stretch: return {stretch()};
        case StageKind::Reshape: return {reshape()};
        case StageKind::Premultiply: {
            const Pixel pixel = premultiplied(b_, own(0));
            return {output().bounded ? pixel : cleaned(pixel, false)};
        }
        case StageKind::Unpremultiply:
            return {cleaned(unpremultiplied(b_, own(0)), output().bounded)};
        case StageKind::Round: {
            const Format& format = format_of(output().format() & ~glsl::counts_mark);
            return {unpack(b_, format, pack(b_, format, cleaned(own(0), output().bounded)))};
        }
        case StageKind::Mix: return mix();
        case StageKind::Drive: return {emit_drive(b_, pipeline_, stage_, pictures_)};
        case StageKind::SetUp: emit_set_up(b_, stage_, pictures_); return {};
        case StageKind::Report: emit_report(b_, stage_, pictures_); return {};
        case StageKind::Native: return own_inputs(); // Only its cost is asked for.
        case StageKind::Keep: return {own(0)};
        case StageKind::Output: break;
        }
        return {cleaned(own(0),
                        is_normalized(format_of(pipeline_.output_formats[stage_.detail]).sample))};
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
    Pixel clear() { return {b_.f32(0), b_.f32(0), b_.f32(0), b_.f32(0)}; }
    Pixel own(size_t index) {
        return stage_.inputs[index] == none ? clear()
                                            : note_read(index, pictures_.own(stage_.inputs[index]));
    }
    std::vector<Pixel> own_inputs() {
        std::vector<Pixel> pixels;
        pixels.reserve(stage_.inputs.size());
        for (size_t i = 0; i < stage_.inputs.size(); ++i) {
            pixels.push_back(own(i));
        }
        return pixels;
    }
    Pixel fetch(size_t index, Value x, Value y) {
        if (stage_.inputs[index] == none) {
            return clear();
        }
        Pixel pixel = pictures_.fetch(stage_.inputs[index], x, y);
        if (input(index).kept != none) {
            const Value delay = b_.op(
                Op::Max, b_.block_word(Type::I32, stage_.place + glsl::header::delay), b_.i32(1));
            const Value is_unwritten = b_.op(Op::Lt, age(), delay);
            for (Value& channel : pixel) {
                channel = b_.select(is_unwritten, b_.f32(0), channel);
            }
        }
        return note_read(index, pixel);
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

    Pixel phi(Pixel first, const Pixel& second) {
        for (size_t i = 0; i < first.size(); ++i) {
            first[i] = b_.phi(first[i], second[i]);
        }
        return first;
    }

    [[nodiscard]] bool is_table(size_t index) const {
        return stage_.filter != nullptr && index < stage_.filter->program.apply_inputs.size() &&
               stage_.filter->program.apply_inputs[index].is_table;
    }

    Pixel sample(size_t index, std::array<Value, 2> uv) {
        if (stage_.inputs[index] == none) {
            return clear();
        }
        return bilinear(
            b_, [&](Value x, Value y) { return fetch(index, x, y); }, uv, size(input(index).size),
            !is_table(index) && input(index).alpha == PXW_ALPHA_STRAIGHT);
    }

    std::optional<Value> load(const ir::Inst& inst) {
        const ir::Memory& memory = stage_.filter->program.apply.memories[inst.imm];
        if (memory.space != ir::Space::Block) {
            return std::nullopt;
        }
        if (memory.place == glsl::header::frame) {
            return b_.bitcast(inst.type, age());
        }
        return load_setting(b_, stage_, pictures_, memory, inst.type, inst.args[0]);
    }

    /// Points a compute kernel's access to one of its buffers at the picture that holds it.
    std::optional<Value> access_words(ir::Inst inst) {
        const glsl::FilterProgram& program = stage_.filter->program;
        if (!accesses_memory(inst.op) ||
            program.apply.memories[inst.imm].space != ir::Space::Buffer) {
            return std::nullopt;
        }
        const glsl::Resource& resource =
            program.compute->resources[program.apply.memories[inst.imm].place];
        inst.imm = resource.output ? pictures_.words_of(stage_.outputs[*resource.output], true)
                                   : pictures_.words_of(stage_.inputs[*resource.input], false);
        return b_.emit(inst);
    }

    Value age() {
        return b_.convert(Type::I32,
                          pictures_.fetch(stage_.inputs.back(), b_.i32(0), b_.i32(0))[0]);
    }

    Pixel cleaned_output(uint32_t index, Value quad) {
        const Pixel pixel = cleaned(lanes_of(b_, quad), output(index).bounded);
        return output(index).is_gray() ? Pixel{pixel[0], pixel[0], pixel[0], b_.f32(1)} : pixel;
    }

    void write_anywhere(const ir::Inst& inst) {
        const auto sides = size(output(inst.imm).size);
        const auto is_inside = [&](size_t axis) {
            return b_.op(Op::Lt, b_.bitcast(Type::U32, inst.args[axis]),
                         b_.bitcast(Type::U32, sides[axis]));
        };
        const Value is_in_row = is_inside(0);
        b_.begin_if(b_.op(Op::And, is_in_row, is_inside(1)));
        if (inst.op == Op::Put) {
            pictures_.put(inst.imm, inst.args[0], inst.args[1],
                          cleaned_output(inst.imm, inst.args[2]));
        } else {
            pictures_.count(inst.args[0], inst.args[1], inst.args[2]);
        }
        b_.end_if();
    }

    std::vector<Pixel> filter() {
        std::vector<Pixel> outputs(stage_.scatters() ? 0 : stage_.outputs.size());
        const auto replace = [&](const ir::Inst& inst) -> std::optional<Value> {
            if (const auto access = access_words(inst)) {
                return access;
            }
            switch (inst.op) {
            case Op::PixelX: return pictures_.coordinate(0);
            case Op::PixelY: return pictures_.coordinate(1);
            case Op::Load: return load(inst);
            case Op::Own: return quad_of(b_, own(inst.imm));
            case Op::Fetch: return quad_of(b_, fetch(inst.imm, inst.args[0], inst.args[1]));
            case Op::Sample: return quad_of(b_, sample(inst.imm, {inst.args[0], inst.args[1]}));
            case Op::Emit: outputs[inst.imm] = cleaned_output(inst.imm, inst.args[0]); break;
            case Op::Put:
            case Op::Count: write_anywhere(inst); break;
            default: return std::nullopt;
            }
            return ir::no_value;
        };
        ir::inline_function(stage_.filter->program.apply, b_, replace);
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
            const Value upright = pictures_.coordinate(swapped ? 1 - axis : axis);
            const Value last = b_.sub(size(input(0).size)[axis], b_.i32(1));
            stored[axis] = mirrored[axis] ? b_.sub(last, upright) : upright;
        }
        return fetch(0, stored[0], stored[1]);
    }

    Pixel reshape() {
        const Value row = b_.mul(pictures_.coordinate(1), size(stage_.size)[0]);
        const Value index = b_.add(row, pictures_.coordinate(0));
        const Value width = size(input(0).size)[0];
        const Value y = b_.div(index, width);
        return fetch(0, b_.sub(index, b_.mul(y, width)), y);
    }

    Pixel stretched() {
        std::array<Value, 2> uv = {};
        for (uint32_t axis = 0; axis < 2; ++axis) {
            const Value centre =
                b_.add(b_.convert(Type::F32, pictures_.coordinate(axis)), b_.f32(0.5F));
            uv[axis] = b_.div(centre, b_.convert(Type::F32, size(stage_.size)[axis]));
        }
        return cleaned(sample(0, uv), output().bounded);
    }

    Pixel stretch() {
        if (!input(0).is_input()) {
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
        const Value amount = load_setting(
            b_, stage_, pictures_, {.space = ir::Space::Block, .words = 1}, Type::F32, b_.i32(0));
        b_.begin_if(b_.op(Op::Eq, amount, b_.f32(1)), stage_.feeds.empty());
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
    StagePictures& pictures_;
    std::unordered_map<Value, bool> read_is_bounded_;
};

} // namespace

std::vector<Pixel> emit_stage(ir::Builder& b, const Pipeline& pipeline, const Stage& stage,
                              StagePictures& pictures) {
    const Value start = b.function().size();
    std::vector<Pixel> outputs = StageEmitter(b, pipeline, stage, pictures).emit();
    if (stage.filter != nullptr && stage.filter->is_users()) {
        b.watch_loops(start, stage.node + 1);
    }
    return outputs;
}

} // namespace pxw::plan
