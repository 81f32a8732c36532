#include "backends/compute/rounded_products.h"

#include "ir/pixel_kernel.h"
#include "ir/transform.h"

namespace pxw::backend::compute {

ir::Function with_rounded_products(const ir::Function& fused, Products which) {
    using ir::Op;
    using ir::Type;
    using ir::Value;

    ir::Function marked = fused; // A Mul's imm is free to carry the choice.
    for (ir::Inst& inst : marked.code) {
        if (inst.type != Type::F32) {
            continue;
        }
        if (inst.op == Op::Mul && which == Products::All) {
            inst.imm = 1;
        }
        for (size_t side = 0; side < 2 && (inst.op == Op::Add || inst.op == Op::Sub); ++side) {
            if (ir::Inst& term = marked.code[inst.args[side]]; term.op == Op::Mul) {
                term.imm = 1;
            }
        }
    }
    ir::Builder b;
    const Value no_bits = b.op(Op::Shr, b.block_word(Type::U32, ir::geometry::width), b.u32(31));
    const Value minus_zero = b.bitcast(Type::F32, b.op(Op::Or, no_bits, b.u32(1U << 31U)));
    ir::inline_function(marked, b, [&](const ir::Inst& inst) -> std::optional<Value> {
        if (inst.op != Op::Mul || inst.imm == 0) {
            return std::nullopt;
        }
        return b.op(Op::Fma, inst.args[0], inst.args[1], minus_zero);
    });
    return b.finish();
}

} // namespace pxw::backend::compute
