#include "dialects/sampling.h"

#include "ir/transform.h"

namespace pxw::dialects {
namespace {

using glsl::Scalar;
using ir::Op;
using ir::Type;
using ir::Value;

bool is_read(const ir::Inst& inst) { return inst.op == Op::Sample || inst.op == Op::Fetch; }

/// The builder shares equal values, so a read at this pixel has these very arguments.
bool is_at(const ir::Inst& read, const glsl::Words& place) {
    return read.args[0] == place[0] && read.args[1] == place[1];
}

/// The two pixels that a coordinate lies between.
struct Span {
    Scalar first;
    Scalar second;
    Scalar weight; ///< Of the second.
};

Span span_of(Scalar coordinate, Scalar size, Scalar repeats, Scalar is_nearest) {
    const Scalar length = size.converted(Type::F32);
    const Scalar inside = select(repeats, coordinate - apply(Op::Floor, coordinate), coordinate);
    const Scalar from_edge = apply(Op::Saturate, inside) * length;
    // A normalised float cannot name a centre exactly, and a GPU's weights are too coarse to tell.
    const Scalar centre = apply(Op::Floor, from_edge);
    const Scalar position = from_edge - 0.5;
    const Scalar snaps = apply(Op::Abs, position - centre) < length * 0x1p-21;
    const Scalar seen = select(is_nearest | snaps, centre, position);
    const Scalar whole = apply(Op::Floor, seen);
    const Scalar first = whole.converted(Type::I32);
    return {select(repeats & (first < 0), size - 1, first),
            select(repeats & equal(first + 1, size), 0, first + 1),
            select(is_nearest, 0, seen - whole)};
}

class Sampler {
public:
    Sampler(ir::Builder& b, const Sampling& sampling) : b_(b), sampling_(sampling) {
        pixel_ = {b.op(Op::PixelX),
                  turned(b.op(Op::PixelY), glsl::size_at(b, glsl::header::output_size)[1])};
        uv_ = fragment_invocation(b, pixel_[1]).uv;
    }

    std::optional<Value> replace(const ir::Inst& inst) {
        if (inst.op == Op::PixelY) {
            return pixel_[1];
        }
        if (!is_read(inst)) {
            return std::nullopt;
        }
        if (inst.imm >= sampling_.image_count) {
            return b_.op(Op::MakeQuad, b_.f32(0), b_.f32(0), b_.f32(0), b_.f32(0));
        }
        if (is_at(inst, inst.op == Op::Sample ? uv_ : pixel_)) {
            if (sampling_.arguments.contains(inst.imm)) {
                return b_.emit(Op::Own, Type::Quad, inst.imm);
            }
            if (sampling_.images_of_its_size.contains(inst.imm)) {
                return b_.emit(Op::Fetch, Type::Quad, inst.imm, pixel_[0], b_.op(Op::PixelY));
            }
        }
        return inst.op == Op::Sample ? sample(inst) : fetch(inst.imm, inst.args[0], inst.args[1]);
    }

private:
    Value turned(Value row, Value height) {
        return sampling_.y_is_up ? b_.sub(b_.sub(height, b_.i32(1)), row) : row;
    }

    Value fetch(uint32_t image, Value x, Value y) {
        const Value height = glsl::size_at(b_, glsl::header::input_size(image))[1];
        return b_.emit(Op::Fetch, Type::Quad, image, x, turned(y, height));
    }

    Scalar setting(uint32_t image, uint32_t ChannelSettings::*which) {
        if (image >= sampling_.channels.size()) {
            return {b_, b_.boolean(false)};
        }
        return equal(Scalar(b_, b_.block_word(Type::I32, sampling_.channels[image].*which)), 1);
    }

    Value sample(const ir::Inst& inst) {
        const glsl::Words size = glsl::size_at(b_, glsl::header::input_size(inst.imm));
        const Scalar repeats = setting(inst.imm, &ChannelSettings::repeats);
        const Scalar is_nearest = setting(inst.imm, &ChannelSettings::is_nearest);
        const Span x = span_of({b_, inst.args[0]}, {b_, size[0]}, repeats, is_nearest);
        const Span y = span_of({b_, inst.args[1]}, {b_, size[1]}, repeats, is_nearest);
        std::vector<Value> corners;
        for (const Scalar& row : {y.first, y.second}) {
            for (const Scalar& column : {x.first, x.second}) {
                corners.push_back(fetch(inst.imm, column.value(), row.value()));
            }
        }
        glsl::Words mean;
        for (uint32_t lane = 0; lane < 4; ++lane) {
            const auto along = [&](size_t left) {
                const Value start = b_.lane(Type::F32, corners[left], lane);
                return b_.mix(start, b_.lane(Type::F32, corners[left + 1], lane), x.weight.value());
            };
            const Value first_row = along(0);
            mean.push_back(b_.mix(first_row, along(2), y.weight.value()));
        }
        return b_.op(Op::MakeQuad, mean[0], mean[1], mean[2], mean[3]);
    }

    ir::Builder& b_;
    const Sampling& sampling_;
    glsl::Words pixel_;
    glsl::Words uv_;
};

} // namespace

std::set<uint32_t> images_read_freely(const ir::Function& code) {
    std::set<uint32_t> images;
    ir::Builder b;
    const glsl::Words uv = fragment_invocation(b, b.op(Op::PixelY)).uv;
    ir::inline_function(code, b, [&](const ir::Inst& inst) -> std::optional<Value> {
        if (inst.op == Op::Fetch || (inst.op == Op::Sample && !is_at(inst, uv))) {
            images.insert(inst.imm);
        }
        return std::nullopt;
    });
    for (const ir::Memory& memory : code.memories) {
        if (memory.space == ir::Space::Block && memory.place >= glsl::header::input_size(0) &&
            memory.place < glsl::header::input_size(glsl::header::max_inputs)) {
            images.insert((memory.place - glsl::header::input_size(0)) / 2);
        }
    }
    return images;
}

ir::Function with_sampling(const ir::Function& code, const Sampling& sampling) {
    ir::Builder b;
    Sampler sampler(b, sampling);
    ir::inline_function(code, b, [&](const ir::Inst& inst) { return sampler.replace(inst); });
    return ir::simplified(b.finish());
}

} // namespace pxw::dialects
