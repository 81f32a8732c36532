#include "ir/fold.h"

#include "ir/evaluate.h"

#include <bit>
#include <map>

namespace pxw::ir {
namespace {

class Folder {
public:
    Folder(Builder& builder, const Inst& inst)
        : b_(builder), inst_(inst), x_(inst.args[0]), y_(inst.args[1]) {}

    std::optional<Value> fold() {
        if (const auto constant = fold_constants()) {
            return constant;
        }
        switch (inst_.op) {
        case Op::Add: return fold_add();
        case Op::Sub: return fold_sub();
        case Op::Mul: return is(y_, 0) ? y_ : when(is(y_, 1), x_);
        case Op::Fma: return fold_fma();
        case Op::Div: return when(is(y_, 1), x_);
        case Op::Min:
        case Op::Max: return fold_min_max();
        case Op::Saturate: return when(is_in_unit_range(x_), x_);
        case Op::Neg:
        case Op::Not: return when(at(x_).op == inst_.op, at(x_).args[0]);
        case Op::And: return is(y_, 0) ? y_ : when(x_ == y_ || is_all_ones(y_), x_);
        case Op::Or: return is_all_ones(y_) ? y_ : when(x_ == y_ || is(y_, 0), x_);
        case Op::Xor:
        case Op::Shl:
        case Op::Shr: return when(is(y_, 0), x_);
        case Op::Eq:
        case Op::Ne: return fold_equality();
        case Op::Select: return fold_select();
        case Op::Convert: return when(at(x_).type == inst_.type, x_);
        case Op::Bitcast: return fold_bitcast();
        case Op::Lane: return fold_lane();
        case Op::PackUnorm8: return fold_pack();
        default: return std::nullopt;
        }
    }

private:
    static std::optional<Value> when(bool holds, Value value) {
        return holds ? std::optional(value) : std::nullopt;
    }

    /// A copy, since emitting may move the code.
    [[nodiscard]] Inst at(Value value) const { return b_.function()[value]; }

    [[nodiscard]] bool is(Value value, uint32_t number) const {
        const Inst inst = at(value);
        if (inst.op != Op::Const) {
            return false;
        }
        return inst.type == Type::F32 ? std::bit_cast<float>(inst.imm) == static_cast<float>(number)
                                      : inst.imm == number;
    }

    [[nodiscard]] bool is_all_ones(Value value) const {
        return b_.constant_bits(value) == (inst_.type == Type::Bool ? 1U : UINT32_MAX);
    }

    [[nodiscard]] bool is_in_unit_range(Value value, int depth = 3) const {
        const Inst inst = at(value);
        switch (inst.op) {
        case Op::Saturate:
        case Op::UnpackUnorm8: return true;
        case Op::Const: return inst.imm <= std::bit_cast<uint32_t>(1.0F);
        case Op::Select:
            return depth > 0 && is_in_unit_range(inst.args[1], depth - 1) &&
                   is_in_unit_range(inst.args[2], depth - 1);
        case Op::Phi:
        case Op::Mul:
        case Op::Min:
        case Op::Max:
            return depth > 0 && is_in_unit_range(inst.args[0], depth - 1) &&
                   is_in_unit_range(inst.args[1], depth - 1);
        default: return false;
        }
    }

    std::optional<Value> fold_constants() {
        if (inst_.op == Op::MakeQuad || inst_.op == Op::Lane) {
            return std::nullopt;
        }
        std::array<uint32_t, 4> bits = {};
        for (size_t i = 0; i < bits.size() && inst_.args[i] != no_value; ++i) {
            const auto known = b_.constant_bits(inst_.args[i]);
            if (!known) {
                return std::nullopt;
            }
            bits[i] = *known;
        }
        return b_.constant(inst_.type, evaluate(inst_, at(x_).type, bits));
    }

    std::optional<Value> fold_add() {
        if (is(y_, 0)) {
            return x_;
        }
        // Keeps a chain of pixel offsets in the form x + constant, which back ends look for.
        const Inst left = at(x_);
        if (inst_.type != Type::F32 && left.op == Op::Add && b_.constant_bits(y_) &&
            b_.constant_bits(left.args[1])) {
            return b_.add(left.args[0], b_.add(left.args[1], y_));
        }
        return std::nullopt;
    }

    std::optional<Value> fold_fma() {
        if (!is(x_, 1) && !is(y_, 1)) {
            return std::nullopt;
        }
        return b_.add(is(x_, 1) ? y_ : x_, inst_.args[2]);
    }

    std::optional<Value> fold_sub() {
        if (inst_.type != Type::F32 && b_.constant_bits(y_)) {
            return b_.add(x_, b_.op(Op::Neg, y_));
        }
        return when(is(y_, 0), x_);
    }

    std::optional<Value> fold_min_max() {
        const Inst inner = at(x_);
        if (inst_.type == Type::F32 && inst_.op == Op::Min && is(y_, 1) && inner.op == Op::Max &&
            is(inner.args[1], 0)) {
            return b_.op(Op::Saturate, inner.args[0]);
        }
        if (inst_.type == Type::F32 && is(y_, inst_.op == Op::Min ? 1 : 0) &&
            is_in_unit_range(x_)) {
            return x_;
        }
        return when(x_ == y_, x_);
    }

    std::optional<Value> fold_equality() {
        if (x_ == y_ && at(x_).type != Type::F32) {
            return b_.boolean(inst_.op == Op::Eq);
        }
        return std::nullopt;
    }

    std::optional<Value> fold_select() {
        const Value otherwise = inst_.args[2];
        if (const auto condition = b_.constant_bits(x_)) {
            return *condition != 0 ? y_ : otherwise;
        }
        if (inst_.type == Type::Bool && is(otherwise, 0)) {
            return b_.op(Op::And, x_, y_);
        }
        if (inst_.type == Type::Bool && is(y_, 1)) {
            return b_.op(Op::Or, x_, otherwise);
        }
        if (at(x_).op == Op::Not) {
            return b_.select(at(x_).args[0], otherwise, y_);
        }
        return when(y_ == otherwise, y_);
    }

    std::optional<Value> fold_bitcast() {
        if (at(x_).op == Op::Bitcast) {
            return b_.bitcast(inst_.type, at(x_).args[0]);
        }
        return when(at(x_).type == inst_.type, x_);
    }

    std::optional<Value> fold_lane() {
        if (at(x_).op == Op::MakeQuad) {
            return b_.bitcast(inst_.type, at(x_).args.at(inst_.imm));
        }
        return std::nullopt;
    }

    /// Bytes that were only unpacked go back without becoming floats.
    std::optional<Value> fold_pack() {
        Inst rest = inst_;
        // By the word they come from and how far left they move, the bits that those bytes fill.
        std::map<std::pair<Value, int>, uint32_t> moves;
        for (uint32_t i = 0; i < 4; ++i) {
            if (const Inst channel = at(inst_.args[i]); channel.op == Op::UnpackUnorm8) {
                moves[{channel.args[0], 8 * static_cast<int>(i - channel.imm)}] |= 255U << (8 * i);
                rest.args[i] = b_.f32(0);
            }
        }
        if (moves.empty()) {
            return std::nullopt;
        }
        Value word = b_.emit(rest);
        for (const auto& [move, bits] : moves) {
            const auto [source, left] = move;
            const Value moved = b_.op(left > 0 ? Op::Shl : Op::Shr, source, b_.u32(std::abs(left)));
            word = b_.op(Op::Or, word, b_.op(Op::And, moved, b_.u32(bits)));
        }
        return word;
    }

    Builder& b_;
    Inst inst_;
    Value x_;
    Value y_;
};

} // namespace

std::optional<Value> fold(Builder& builder, const Inst& inst) {
    return Folder(builder, inst).fold();
}

} // namespace pxw::ir
