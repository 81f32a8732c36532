#include "ir/builder.h"

#include "core/error.h"
#include "ir/fold.h"
#include "ir/transform.h"

#include <bit>

namespace pxw::ir {
namespace {

bool commutes(Op op) {
    return op == Op::Add || op == Op::Mul || op == Op::Min || op == Op::Max || op == Op::And ||
           op == Op::Or || op == Op::Xor || op == Op::Eq || op == Op::Ne ||
           op == Op::MinOfSamples || op == Op::MaxOfSamples;
}

} // namespace

size_t Builder::InstHash::operator()(const Inst& inst) const {
    uint64_t hash = (uint64_t{inst.imm} << 16U) | (static_cast<uint64_t>(inst.op) << 8U) |
                    static_cast<uint64_t>(inst.type);
    for (const Value arg : inst.args) {
        hash = std::rotl(hash * 0x9E3779B97F4A7C15ULL, 29) ^ arg;
    }
    return static_cast<size_t>(hash);
}

Value Builder::f32(float value) { return constant(Type::F32, std::bit_cast<uint32_t>(value)); }
Value Builder::i32(int32_t value) { return constant(Type::I32, static_cast<uint32_t>(value)); }
Value Builder::u32(uint32_t value) { return constant(Type::U32, value); }
Value Builder::boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }

Value Builder::constant(Type type, uint32_t bits) {
    const Inst inst = {.op = Op::Const, .type = type, .imm = bits};
    const auto [entry, is_new] = known_.try_emplace(inst, function_.size());
    return is_new ? append(inst) : entry->second;
}

Value Builder::op(Op op, Value a, Value b, Value c, Value d) {
    Type type = Type::Void;
    switch (op) {
    case Op::Eq:
    case Op::Ne:
    case Op::Lt:
    case Op::Le: type = Type::Bool; break;
    case Op::Select: type = type_of(b); break;
    case Op::HalfToFloat: type = Type::F32; break;
    case Op::FloatToHalf:
    case Op::PackUnorm8: type = Type::U32; break;
    case Op::MakeQuad: type = Type::Quad; break;
    case Op::PixelX:
    case Op::PixelY: type = Type::I32; break;
    case Op::Fence:
    case Op::Argument:
    case Op::Call:
    case Op::Barrier: break;
    default: type = type_of(a);
    }
    return emit({.op = op, .type = type, .args = {a, b, c, d}});
}

Value Builder::emit(Op op, Type type, uint32_t imm, Value a, Value b) {
    return emit({.op = op, .type = type, .args = {a, b, no_value, no_value}, .imm = imm});
}

Value Builder::emit(Inst inst) {
    if (inst.op == Op::Const) {
        return constant(inst.type, inst.imm);
    }
    if (commutes(inst.op)) {
        // One order, with any constant last, halves the rules and finds more repeats.
        const auto rank = [&](Value value) {
            return std::pair(constant_bits(value).has_value(), value);
        };
        if (rank(inst.args[1]) < rank(inst.args[0])) {
            std::swap(inst.args[0], inst.args[1]);
        }
    }
    if (is_arithmetic(inst.op)) {
        if (const auto simpler = fold(*this, inst)) {
            return *simpler;
        }
    }
    if (inst.op == Op::Load) {
        const Memory& memory = function_.memories.at(inst.imm);
        const auto index = constant_bits(inst.args[0]);
        if (memory.space == Space::Constant && index && inst.type != Type::Quad) {
            return constant(inst.type, memory.data.at(*index));
        }
        if (!memory.read_only) {
            return append(inst);
        }
    }
    if (has_effect(inst.op)) {
        return append(inst);
    }
    const auto [entry, is_new] = known_.try_emplace(inst, function_.size());
    if (!is_new) {
        return entry->second;
    }
    shared_in_order_.push_back(function_.size());
    return append(inst);
}

uint32_t Builder::add_memory(const Memory& memory) {
    const auto index = static_cast<uint32_t>(function_.memories.size());
    if (memory.read_only) {
        const auto [first, last] = read_only_by_place_.equal_range(memory.place);
        for (auto entry = first; entry != last; ++entry) {
            if (function_.memories[entry->second] == memory) {
                return entry->second;
            }
        }
        read_only_by_place_.emplace(memory.place, index);
    }
    function_.memories.push_back(memory);
    return index;
}

Value Builder::load(Type type, uint32_t memory, Value index) {
    return emit(Op::Load, type, memory, index);
}

void Builder::store(uint32_t memory, Value index, Value value) {
    emit(Op::Store, Type::Void, memory, index, value);
}

Value Builder::block_word(Type type, uint32_t place) {
    const Memory word = {.space = Space::Block, .words = 1, .place = place, .read_only = true};
    return load(type, add_memory(word), i32(0));
}

void Builder::begin_if(Value condition, bool keep_branch) {
    append({.op = Op::If,
            .args = {condition, no_value, no_value, no_value},
            .imm = keep_branch ? 1U : 0U});
    open_scope(true);
}

void Builder::begin_else() {
    close_scope();
    append({.op = Op::Else});
    open_scope(false);
}

void Builder::end_if() {
    if (scopes_.back().needs_else) {
        begin_else();
    }
    close_scope();
    append({.op = Op::EndIf});
}

Value Builder::phi(Value first, Value second) {
    if (first == second) {
        return first;
    }
    return append(
        {.op = Op::Phi, .type = type_of(first), .args = {first, second, no_value, no_value}});
}

void Builder::begin_loop(uint32_t watch) {
    append({.op = Op::Loop, .imm = watch});
    open_scope(false);
}

Value Builder::carried(Value first) {
    return append(
        {.op = Op::Carried, .type = type_of(first), .args = {first, first, no_value, no_value}});
}

void Builder::loop_while(Value condition) {
    append({.op = Op::While, .args = {condition, no_value, no_value, no_value}});
}

void Builder::set_next(Value carried, Value next) {
    Inst& inst = function_.code[carried];
    ensure(inst.op == Op::Carried, "only a carried value has a next");
    inst.args[1] = next == carried ? inst.args[0] : next;
}

void Builder::end_loop() {
    close_scope();
    append({.op = Op::EndLoop});
}

void Builder::watch_loops(Value first, uint32_t watch) {
    for (Value value = first; value < function_.size(); ++value) {
        if (Inst& inst = function_.code[value]; inst.op == Op::Loop && inst.imm == 0) {
            inst.imm = watch;
        }
    }
}

std::optional<uint32_t> Builder::constant_bits(Value value) const {
    const Inst& inst = function_[value];
    return inst.op == Op::Const ? std::optional(inst.imm) : std::nullopt;
}

Function Builder::finish() const {
    ensure(scopes_.empty(), "a region was left open");
    return without_dead_code(function_);
}

Value Builder::append(const Inst& inst) {
    function_.code.push_back(inst);
    return function_.size() - 1;
}

void Builder::open_scope(bool needs_else) {
    scopes_.push_back({shared_in_order_.size(), needs_else});
}

void Builder::close_scope() {
    while (shared_in_order_.size() > scopes_.back().first_shared) {
        known_.erase(function_[shared_in_order_.back()]);
        shared_in_order_.pop_back();
    }
    scopes_.pop_back();
}

} // namespace pxw::ir
