#include "glsl/storage.h"

#include "glsl/scalar.h"

#include <algorithm>
#include <utility>

namespace pxw::glsl {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

/// Up to this many Selects, an index into registers costs less than memory. Enough for a mat4.
constexpr size_t most_selects = 16;

uint32_t word_offset(const Place& place, size_t word) {
    return place.swizzle.empty() ? static_cast<uint32_t>(word) : place.swizzle[word];
}

} // namespace

Place Place::temporary(Words words) {
    const auto size = static_cast<uint32_t>(words.size());
    return {.size = size, .words = std::move(words)};
}

Place Storage::push(const Words& words, SymbolId variable) {
    const auto base = static_cast<uint32_t>(registers.size());
    registers.insert(registers.end(), words.begin(), words.end());
    return {.kind = Place::Kind::Registers,
            .base = base,
            .size = static_cast<uint32_t>(words.size()),
            .variable = variable};
}

std::optional<Place> Storage::constant_table(std::span<const Value> words) {
    ir::Memory table = {.space = ir::Space::Constant,
                        .words = static_cast<uint32_t>(words.size()),
                        .read_only = true};
    for (const Value word : words) {
        const auto bits = builder.constant_bits(word);
        if (!bits) {
            return std::nullopt;
        }
        table.data.push_back(*bits);
    }
    return Place::in_memory(builder.add_memory(table));
}

Words Storage::zeros(const glslang::TType& type) {
    Words words;
    for (const Type scalar : word_types(type)) {
        words.push_back(builder.constant(scalar, 0));
    }
    return words;
}

void Storage::fill_with_zeros(uint32_t memory) {
    const Value count = builder.constant(Type::I32, builder.function().memories[memory].words);
    const Value first = builder.i32(0);
    builder.begin_loop();
    const Value index = builder.carried(first);
    builder.loop_while(builder.op(Op::Lt, index, count));
    builder.store(memory, index, builder.u32(0));
    builder.set_next(index, builder.add(index, builder.i32(1)));
    builder.end_loop();
}

void Storage::index(Place& place, Value index, uint32_t stride, uint32_t count) {
    const Scalar given(builder, index);
    Scalar clamped = given.type() == Type::U32
                         ? apply(Op::Min, given, count - 1).converted(Type::I32)
                         : clamp(given, 0, count - 1);
    if (!place.swizzle.empty()) {
        Scalar component = clamped.constant(Type::I32, place.swizzle[0]);
        for (uint32_t i = 1; i < count; ++i) {
            component = select(equal(clamped, i), place.swizzle[i], component);
        }
        clamped = component;
        count = *std::ranges::max_element(place.swizzle) + 1;
        place.swizzle.clear();
    }
    if (const auto known = builder.constant_bits(clamped.value())) {
        place.offset += *known * stride;
    } else {
        place.steps.push_back({clamped.value(), stride, count});
    }
}

std::vector<Storage::Candidate> Storage::candidates(const Place& place, size_t words) {
    std::vector<Candidate> all = {{builder.boolean(true), place.offset}};
    for (const Place::Step& step : place.steps) {
        std::vector<Candidate> finer;
        for (const Candidate& outer : all) {
            for (uint32_t i = 0; i < step.count; ++i) {
                const Value matches = equal({builder, step.index}, i).value();
                finer.push_back({builder.op(Op::And, outer.is_chosen, matches),
                                 outer.offset + i * step.stride});
            }
        }
        all = std::move(finer);
    }
    if (place.kind == Place::Kind::Registers && all.size() > 1 &&
        all.size() * words > most_selects) {
        wanting_memory.insert(place.variable);
    }
    return all;
}

Value Storage::address(const Place& place, size_t word) {
    Scalar sum(builder, builder.i32(0));
    for (const Place::Step& step : place.steps) {
        sum = sum + Scalar(builder, step.index) * step.stride;
    }
    return (sum + (place.offset + word_offset(place, word))).value();
}

Words Storage::load(const Place& place, const glslang::TType& type) {
    Words words;
    for (const Type scalar : word_types(type)) {
        const Type stored = scalar == Type::Bool ? Type::U32 : scalar;
        const Value word = builder.load(stored, place.base, address(place, words.size()));
        words.push_back(builder.convert(scalar, word));
    }
    return words;
}

Words Storage::read(const Place& place, const glslang::TType& type) {
    if (place.kind == Place::Kind::Memory) {
        return load(place, type);
    }
    const Words& source = place.kind == Place::Kind::Registers ? registers : place.words;
    const auto whole = std::span(source).subspan(place.base, place.size);
    if (!place.steps.empty() && whole.size() > 4) {
        if (const auto table = constant_table(whole)) {
            Place entry = place;
            entry.base = table->base;
            return load(entry, type);
        }
    }
    Words words(word_count(type), ir::no_value);
    for (const Candidate& candidate : candidates(place, words.size())) {
        for (size_t i = 0; i < words.size(); ++i) {
            const Value word = whole[candidate.offset + word_offset(place, i)];
            words[i] = words[i] == ir::no_value
                           ? word
                           : builder.select(candidate.is_chosen, word, words[i]);
        }
    }
    return words;
}

void Storage::write(const Place& place, const Words& words) {
    if (place.kind == Place::Kind::Memory) {
        for (size_t i = 0; i < words.size(); ++i) {
            const bool is_bool = builder.type_of(words[i]) == Type::Bool;
            const Value word = is_bool ? builder.convert(Type::U32, words[i]) : words[i];
            builder.store(place.base, address(place, i), word);
        }
        return;
    }
    for (const Candidate& candidate : candidates(place, words.size())) {
        for (size_t i = 0; i < words.size(); ++i) {
            Value& word = registers[place.base + candidate.offset + word_offset(place, i)];
            word = builder.select(candidate.is_chosen, words[i], word);
        }
    }
}

bool Storage::is_read_only(const Place& place) const {
    return place.kind == Place::Kind::Memory ? builder.function().memories[place.base].read_only
                                             : place.kind == Place::Kind::Temporary;
}

Words Storage::branch(Value condition, const Arm& if_true, const Arm& if_false) {
    if (const auto known = builder.constant_bits(condition)) {
        return *known != 0 ? if_true() : if_false();
    }
    const auto run = [&](const Arm& arm) {
        const Words before = registers;
        const Words result = arm();
        Words after = std::exchange(registers, before);
        after.insert(after.end(), result.begin(), result.end());
        return after;
    };
    builder.begin_if(condition);
    const Words first = run(if_true);
    builder.begin_else();
    const Words second = run(if_false);
    builder.end_if();
    Words merged = merge(condition, first, second);
    Words result(merged.begin() + std::ssize(registers), merged.end());
    merged.resize(registers.size());
    registers = std::move(merged);
    return result;
}

Words Storage::merge(Value condition, const Words& if_true, const Words& if_false) {
    const Value yes = builder.boolean(true);
    const Value no = builder.boolean(false);
    Words merged(if_true.size(), condition);
    std::vector<size_t> negated;
    for (size_t i = 0; i < merged.size(); ++i) {
        if (if_true[i] == no && if_false[i] == yes) {
            negated.push_back(i);
        } else if (if_true[i] != yes || if_false[i] != no) {
            merged[i] = builder.phi(if_true[i], if_false[i]);
        }
    }
    // Afterwards, because nothing may stand between the Phis.
    for (const size_t i : negated) {
        merged[i] = builder.op(Op::Not, condition);
    }
    return merged;
}

} // namespace pxw::glsl
