#include "ir/transform.h"

namespace pxw::ir {
namespace {

bool is_float_sum(const Inst& inst) {
    return (inst.op == Op::Add || inst.op == Op::Sub) && inst.type == Type::F32 &&
           inst.args[0] != inst.args[1];
}

/// Sets the imm of each product that nothing but sums use. The rest must be rounded alike for all
/// their uses.
void mark_fusable(Function& function) {
    for (Inst& inst : function.code) {
        inst.imm = inst.op == Op::Mul && inst.type == Type::F32 ? 1 : inst.imm;
    }
    for (const Inst& user : function.code) {
        const auto is_product = [&](Value value) {
            return value != no_value && function[value].op == Op::Mul;
        };
        // Equal products must cancel, as those of two like pixels do.
        const bool may_cancel =
            user.op == Op::Sub && is_product(user.args[0]) && is_product(user.args[1]);
        for (const Value value : user.args) {
            if (is_product(value) && (may_cancel || !is_float_sum(user))) {
                function.code[value].imm = 0;
            }
        }
    }
}

} // namespace

Function with_fused_sums(Function function) {
    mark_fusable(function);
    Builder b;
    inline_function(function, b, [&](const Inst& sum) -> std::optional<Value> {
        for (size_t side = 0; side < 2 && is_float_sum(sum); ++side) {
            if (const Inst product = b.function()[sum.args[side]];
                product.op == Op::Mul && product.imm != 0) {
                std::array terms = {product.args[0], sum.args[1 - side]};
                if (Value& negated = terms[1 - side]; sum.op == Op::Sub) {
                    negated = b.op(Op::Neg, negated);
                }
                return b.op(Op::Fma, terms[0], product.args[1], terms[1]);
            }
        }
        return std::nullopt;
    });
    function = b.finish();
    for (Inst& inst : function.code) {
        inst.imm = inst.op == Op::Mul ? 0 : inst.imm;
    }
    return function;
}

} // namespace pxw::ir
