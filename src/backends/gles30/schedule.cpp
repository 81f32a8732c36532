#include "backends/gles30/schedule.h"

#include "backends/compute/pixel_schedule.h"
#include "ir/analysis.h"
#include "ir/transform.h"

#include <algorithm>

namespace pxw::backend::gles30 {
namespace {

using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Type;
using ir::Value;

uint32_t position_in(const std::vector<uint32_t>& list, uint32_t item) {
    return static_cast<uint32_t>(std::ranges::find(list, item) - list.begin());
}

/// Turns planes and tables into textures, and keeps the writes of one draw.
class DrawBuilder {
public:
    DrawBuilder(const ir::PixelKernel& kernel, const Draw& draw, Schedule& schedule)
        : kernel_(kernel), draw_(draw), schedule_(schedule) {}

    ir::Function build() {
        ir::inline_function(kernel_.body, b_, [this](const Inst& inst) { return replace(inst); });
        return b_.finish();
    }

private:
    std::optional<Value> replace(const Inst& inst) {
        switch (inst.op) {
        case Op::Own: {
            const Value x = b_.op(Op::PixelX);
            return read(inst.imm, x, b_.op(Op::PixelY));
        }
        case Op::Fetch: {
            const Value x = clamped(inst.args[0], ir::geometry::plane_width(inst.imm));
            return read(inst.imm, x, clamped(inst.args[1], ir::geometry::plane_height(inst.imm)));
        }
        case Op::Emit:
        case Op::Put: write(inst); return no_value;
        case Op::Load: return load(inst);
        default: return std::nullopt;
        }
    }

    Value clamped(Value coordinate, uint32_t size_place) {
        const Value last = b_.add(b_.block_word(Type::I32, size_place), b_.i32(-1));
        return b_.clamp(coordinate, b_.i32(0), last);
    }

    Value read(uint32_t plane, Value x, Value y) {
        const TexelShape shape(kernel_.planes[plane].pixel_bytes);
        const Value texel =
            b_.emit(Op::Fetch, Type::Quad, position_in(schedule_.sources, plane), x, y);
        std::array<Value, 4> words = {};
        words.fill(b_.u32(0));
        for (uint32_t i = 0; i < shape.channels; ++i) {
            const uint32_t bit = 8 * i * shape.channel_bytes;
            const Value channel = b_.lane(Type::U32, texel, i);
            const Value placed = b_.op(Op::Shl, channel, b_.u32(bit % 32));
            words[bit / 32] = b_.op(Op::Or, words[bit / 32], placed);
        }
        return b_.op(Op::MakeQuad, words[0], words[1], words[2], words[3]);
    }

    void write(Inst inst) {
        const TexelShape shape(kernel_.planes[inst.imm].pixel_bytes);
        inst.imm = position_in(draw_.targets, inst.imm);
        if (inst.imm == draw_.targets.size()) {
            return;
        }
        Value& pixel = inst.args[inst.op == Op::Put ? 2 : 0];
        const Value mask = b_.u32(UINT32_MAX >> (32 - 8 * shape.channel_bytes));
        std::array<Value, 4> channels = {};
        channels.fill(b_.u32(0));
        for (uint32_t i = 0; i < shape.channels; ++i) {
            const uint32_t bit = 8 * i * shape.channel_bytes;
            const Value word = b_.lane(Type::U32, pixel, bit / 32);
            channels[i] = b_.op(Op::And, b_.op(Op::Shr, word, b_.u32(bit % 32)), mask);
        }
        pixel = b_.op(Op::MakeQuad, channels[0], channels[1], channels[2], channels[3]);
        b_.emit(inst);
    }

    std::optional<Value> load(const Inst& inst) {
        const ir::Memory& memory = kernel_.body.memories[inst.imm];
        if (memory.data.size() > compute::longest_constant_array) {
            return load_from_tables(inst, kernel_.block_words + place_of(memory.data));
        }
        const auto index = b_.constant_bits(inst.args[0]);
        if (memory.space != ir::Space::Block ||
            (index && memory.place + *index < kernel_.uniform_words)) {
            return std::nullopt;
        }
        return load_from_tables(inst, memory.place);
    }

    uint32_t place_of(const std::vector<uint32_t>& data) {
        std::vector<uint32_t>& constants = schedule_.constants;
        const auto place =
            std::search(constants.begin(), constants.end(), data.begin(), data.end()) -
            constants.begin();
        if (place == std::ssize(constants)) {
            constants.insert(constants.end(), data.begin(), data.end());
        }
        return static_cast<uint32_t>(place);
    }

    Value load_from_tables(const Inst& load, uint32_t start) {
        schedule_.reads_tables = true;
        const Value index = b_.add(load.args[0], b_.constant(Type::I32, start));
        const Value x = b_.op(Op::And, index, b_.i32((1 << table_row_bits) - 1));
        const Value y = b_.op(Op::Shr, index, b_.i32(table_row_bits));
        const auto unit = static_cast<uint32_t>(schedule_.sources.size());
        return b_.lane(load.type, b_.emit(Op::Fetch, Type::Quad, unit, x, y), 0);
    }

    const ir::PixelKernel& kernel_;
    const Draw& draw_;
    Schedule& schedule_;
    ir::Builder b_;
};

Draw::Kind kind_of(const ir::Function& body, uint32_t plane) {
    Draw::Kind kind = Draw::Kind::Fill;
    for (const Inst& inst : body.code) {
        if (inst.op == Op::Put && inst.imm == plane) {
            if (body[inst.args[0]].op != Op::PixelX || body[inst.args[1]].op != Op::PixelY) {
                return Draw::Kind::Points;
            }
            kind = Draw::Kind::OwnPuts;
        }
    }
    return kind;
}

/// Counts each Put once for each round of the innermost loop that holds it, as if every branch in
/// there were taken. Gives nothing if those rounds may differ among workers.
std::optional<ir::Function> make_put_counter(ir::Function body, uint32_t plane) {
    const ir::Structure structure(body);
    const std::vector<bool> varying = ir::find_varying(body, structure, ir::differs_by_pixel);
    uint32_t outside_loops = 0;
    for (Value put = 0; put < body.size(); ++put) {
        if (body[put].op != Op::Put || body[put].imm != plane) {
            continue;
        }
        Value loop = structure.parent(put);
        while (loop != no_value && body[loop].op != Op::Loop) {
            loop = structure.parent(loop);
        }
        for (Value region = loop; region != no_value; region = structure.parent(region)) {
            if (varying[region]) {
                return std::nullopt;
            }
        }
        // A While has no other use for its imm.
        ++(loop == no_value ? outside_loops : body.code[structure.region(loop).middle].imm);
    }

    ir::Builder b;
    const auto count = [&](uint32_t puts) {
        const Value zero = b.i32(0);
        b.emit({Op::Count, Type::Void, {zero, zero, b.constant(Type::I32, puts), no_value}, 0});
    };
    count(outside_loops);
    ir::inline_function(body, b, [&](const Inst& inst) {
        if (inst.op == Op::While && inst.imm > 0) {
            count(inst.imm);
        }
        return inst.op == Op::Put ? std::optional(no_value) : std::nullopt;
    });
    return b.finish();
}

Schedule refusal(std::string obstacle) {
    Schedule none;
    none.obstacle = std::move(obstacle);
    return none;
}

} // namespace

Schedule schedule(const ir::PixelKernel& kernel) {
    if (std::ranges::count(kernel.body.code, Op::Count, &Inst::op) > 0) {
        return refusal("OpenGL ES 3.0 cannot add to a pixel of integers");
    }
    Schedule result;
    result.uniform_words = kernel.uniform_words;
    result.block_words = kernel.block_words;
    std::vector<Draw>& draws = result.draws;
    for (uint32_t plane = 0; plane < kernel.planes.size(); ++plane) {
        if (!kernel.planes[plane].written) {
            result.sources.push_back(plane);
            continue;
        }
        const Draw::Kind kind = kind_of(kernel.body, plane);
        if (kind != Draw::Kind::Fill &&
            TexelShape(kernel.planes[plane].pixel_bytes).channels == 3) {
            return refusal("OpenGL ES 3.0 cannot change single pixels of three channels");
        }
        if (kind != Draw::Kind::Fill || draws.empty() ||
            draws.back().targets.size() == most_targets) {
            draws.push_back({.kind = kind});
        }
        draws.back().targets.push_back(plane);
        if (kind == Draw::Kind::Points) {
            std::optional<ir::Function> counter = make_put_counter(kernel.body, plane);
            if (!counter) {
                return refusal(
                    "OpenGL ES 3.0 must know beforehand how many pixels a worker writes");
            }
            draws.back().put_counter = std::move(*counter);
        }
    }
    for (Draw& draw : draws) {
        draw.body = DrawBuilder(kernel, draw, result).build();
    }
    if (result.units() > most_samplers) {
        return refusal("it reads more textures than OpenGL ES 3.0 promises");
    }
    return result;
}

} // namespace pxw::backend::gles30
