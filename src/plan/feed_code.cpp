#include "plan/feed_code.h"

#include "graph/registry.h"
#include "ir/transform.h"

#include <algorithm>
#include <cfloat>
#include <map>

namespace pxw::plan {
namespace {

using ir::Builder;
using ir::Op;
using ir::Type;
using ir::Value;

/// The greatest float that fits an int.
constexpr double greatest_whole = 0x1p31 - 128;

Value index_of(Builder& b, uint32_t number) { return b.i32(static_cast<int32_t>(number)); }

Pixel pixel_of(Builder& b, Value word) {
    Pixel pixel = {};
    for (uint32_t i = 0; i < pixel.size(); ++i) {
        pixel[i] = b.emit(Op::UnpackUnorm8, Type::F32, i, b.bitcast(Type::U32, word));
    }
    return pixel;
}

Value clamped(Builder& b, Value value, glsl::Interval limits) {
    if (limits == glsl::Interval{}) {
        return value;
    }
    const auto bound = [&](double limit) {
        if (b.type_of(value) == Type::F32) {
            return b.f32(static_cast<float>(std::clamp<double>(limit, -FLT_MAX, FLT_MAX)));
        }
        const double least = b.type_of(value) == Type::U32 ? 0 : -greatest_whole;
        return b.constant(b.type_of(value), static_cast<uint32_t>(static_cast<int32_t>(
                                                std::clamp(limit, least, greatest_whole))));
    };
    return b.clamp(value, bound(limits.low), bound(limits.high));
}

/// The nearest value that the parameter takes.
Value word_for(Builder& b, const glsl::Parameter& parameter, Value number) {
    const Type type = parameter.variable.scalar;
    if (type == Type::Bool) {
        return b.convert(Type::U32, b.op(Op::Ne, number, b.f32(0)));
    }
    const double most = type == Type::F32 ? FLT_MAX : greatest_whole;
    glsl::Interval limits = {std::max(parameter.limits.low, type == Type::U32 ? 0 : -most),
                             std::min(parameter.limits.high, most)};
    if (!parameter.choices.empty()) {
        limits = {0, static_cast<double>(parameter.choices.size() - 1)};
    }
    number = clamped(b, number, limits);
    return b.bitcast(Type::U32,
                     type == Type::F32 ? number : b.convert(type, b.op(Op::RoundEven, number)));
}

template <typename Body> void for_each_word(Builder& b, uint32_t words, const Body& body) {
    b.begin_loop();
    const Value index = b.carried(b.i32(0));
    b.loop_while(b.op(Op::Lt, index, index_of(b, words)));
    body(index);
    b.set_next(index, b.add(index, b.i32(1)));
    b.end_loop();
}

} // namespace

Value load_setting(Builder& b, const Stage& stage, StagePictures& pictures, ir::Memory memory,
                   Type type, Value index) {
    const auto feed = std::ranges::find(stage.feeds, memory.place, &Feed::place);
    const auto known_index = b.constant_bits(index);
    for (const auto& [place, bits] : stage.constants) {
        if (known_index && memory.place + *known_index == place) {
            return b.constant(type, bits);
        }
    }

    memory.place += stage.place;
    memory.read_only = true;
    const Value from_host = b.load(type, b.add_memory(memory), index);
    if (feed == stage.feeds.end()) {
        return from_host;
    }
    const Pixel bytes =
        pictures.fetch(feed->edge, b.add(index, index_of(b, feed->first_pixel)), b.i32(0));
    const Value word = b.op(Op::PackUnorm8, bytes[0], bytes[1], bytes[2], bytes[3]);
    const Value fed = clamped(b, b.bitcast(type, word), feed->limits);
    return feed->words >= memory.words
               ? fed
               : b.select(b.op(Op::Lt, index, index_of(b, feed->words)), fed, from_host);
}

Pixel emit_drive(Builder& b, const Pipeline& pipeline, const Stage& stage,
                 StagePictures& pictures) {
    const glsl::Result& result = *stage.result;
    const glsl::Variable& variable = stage.parameter->variable;
    const EdgeId source = stage.inputs[0];
    const SizeId size = pipeline.edges[source].size;
    const Value zero = b.i32(0);
    const Value x = pictures.coordinate(0);
    const Value element = b.div(x, index_of(b, variable.components()));
    const Value component = b.op(Op::Rem, x, index_of(b, variable.components()));

    Value count = index_of(b, result.length);
    if (result.is_counted()) {
        const Value room = b.convert(Type::F32, b.sub(b.block_word(Type::I32, size), b.i32(1)));
        count =
            b.convert(Type::I32, b.clamp(pictures.fetch(source, zero, zero)[0], b.f32(0), room));
    }
    count = b.op(Op::Min, count, index_of(b, variable.elements()));

    const auto number_in_row = [&](int32_t row) {
        const Pixel pixel =
            pictures.fetch(source, b.add(element, b.i32(result.is_counted() ? 1 : 0)), b.i32(row));
        Value number = pixel[0];
        for (uint32_t i = 1; i < result.components; ++i) {
            number = b.select(b.op(Op::Eq, component, index_of(b, i)), pixel[i], number);
        }
        return number;
    };
    Value number = number_in_row(0);
    if (result.kind == glsl::Result::Kind::Array) {
        const Value has_two_rows = b.op(Op::Lt, b.i32(1), b.block_word(Type::I32, size + 1));
        number = b.add(number, b.select(has_two_rows, number_in_row(1), b.f32(0)));
    }

    const Value words = index_of(b, variable.words());
    const ir::Memory defaults = {.space = ir::Space::Block, .words = variable.words()};
    const Value lacking = stage.parameter->count_place
                              ? b.u32(0)
                              : load_setting(b, stage, pictures, defaults, Type::U32,
                                             b.op(Op::Min, x, b.sub(words, b.i32(1))));
    const Value word =
        b.select(b.op(Op::Lt, element, count), word_for(b, *stage.parameter, number), lacking);
    const Value tail = b.select(b.op(Op::Eq, x, words), count, b.op(Op::Min, count, b.i32(1)));
    return pixel_of(b, b.select(b.op(Op::Lt, x, words), word, b.bitcast(Type::U32, tail)));
}

void emit_set_up(Builder& b, const Stage& stage, StagePictures& pictures) {
    const ir::Function& setup = stage.filter->program.setup;
    const Value zero = b.i32(0);
    std::map<uint32_t, uint32_t> copy_at;
    for (const ir::Memory& memory : setup.memories) {
        if (memory.space == ir::Space::Block && !memory.read_only) {
            const uint32_t copy = copy_at[memory.place] = b.add_memory({.words = memory.words});
            for_each_word(b, memory.words, [&](Value index) { b.store(copy, index, zero); });
        }
    }
    const uint32_t refusals = b.add_memory({.words = 1});
    b.store(refusals, zero, zero);
    const auto is_accepted = [&] { return b.op(Op::Eq, b.load(Type::I32, refusals, zero), zero); };

    ir::inline_function(setup, b, [&](ir::Inst inst) -> std::optional<Value> {
        if (inst.op == Op::Require) {
            const Value holds = b.op(Op::And, is_accepted(), inst.args[0]);
            b.store(refusals, zero, b.select(holds, zero, b.i32(1)));
            return ir::no_value;
        }
        if (inst.op == Op::While) { // A requirement may be all that bounds the loop.
            return b.op(Op::And, is_accepted(), inst.args[0]);
        }
        if (!accesses_memory(inst.op) || setup.memories[inst.imm].space != ir::Space::Block) {
            return std::nullopt;
        }
        const ir::Memory& memory = setup.memories[inst.imm];
        if (memory.read_only) {
            return load_setting(b, stage, pictures, memory, inst.type, inst.args[0]);
        }
        inst.imm = copy_at.at(memory.place);
        return b.emit(inst);
    });

    const Value accepted = is_accepted();
    for (const Feed& table : stage.tables) {
        const ir::Memory on_host = {
            .space = ir::Space::Block, .words = table.words, .place = table.place};
        for_each_word(b, table.words, [&](Value index) {
            const Value word =
                b.select(accepted, b.load(Type::U32, copy_at.at(table.place), index),
                         load_setting(b, stage, pictures, on_host, Type::U32, index));
            pictures.put(0, b.add(index, index_of(b, table.first_pixel)), zero, pixel_of(b, word));
        });
    }
}

/// Of a list, only what is in use crosses to the host.
void emit_report(Builder& b, const Stage& stage, StagePictures& pictures) {
    const Value x = pictures.coordinate(0);
    const Value y = pictures.coordinate(1);
    const Value last = pictures.fetch(stage.inputs[0], b.i32(0), b.i32(0))[0];
    const Value is_used = b.op(Op::Le, b.convert(Type::F32, x), b.op(Op::Max, last, b.f32(0)));
    b.begin_if(stage.result->is_counted() ? is_used : b.boolean(true));
    pictures.put(0, x, y, pictures.fetch(stage.inputs[0], x, y));
    b.end_if();
}

} // namespace pxw::plan
