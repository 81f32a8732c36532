#include "plan/reciprocals.h"

#include "ir/analysis.h"
#include "ir/transform.h"

namespace pxw::plan {
namespace {

using ir::Function;
using ir::Inst;
using ir::no_value;
using ir::Op;
using ir::Type;
using ir::Value;

/// How exact a value must be, by what is done with it in the next few operations.
enum class Exactness : uint8_t { Any, Rounded, Compared };

std::vector<Exactness> find_exactness(const Function& body) {
    constexpr uint8_t reach = 3;
    std::vector<Exactness> needed(body.size(), Exactness::Any);
    std::vector<uint8_t> steps_left(body.size(), 0);
    for (Value value = body.size(); value-- > 0;) {
        const Inst& inst = body[value];
        const bool rounds =
            (inst.op >= Op::Floor && inst.op <= Op::RoundEven) || inst.op == Op::Convert;
        const bool compares = inst.op >= Op::Eq && inst.op <= Op::Le;
        const bool passes_on = steps_left[value] > 1 && inst.op >= Op::Add && inst.op <= Op::Max;
        for (const Value arg : inst.args) {
            if (arg != no_value && (rounds || compares || passes_on)) {
                const Exactness need = rounds     ? Exactness::Rounded
                                       : compares ? Exactness::Compared
                                                  : needed[value];
                needed[arg] = std::max(needed[arg], need);
                steps_left[arg] =
                    std::max<uint8_t>(steps_left[arg], passes_on ? steps_left[value] - 1 : reach);
            }
        }
    }
    return needed;
}

} // namespace

Function with_reciprocals(const Function& body) {
    const std::vector<bool> varying =
        ir::find_varying(body, ir::Structure(body), ir::differs_by_pixel_or_round);
    const std::vector<Exactness> needed = find_exactness(body);
    enum Method : uint32_t { divide, multiply, multiply_and_correct };
    Function marked = body; // A Div's imm is free to carry its method.
    for (Value value = 0; value < body.size(); ++value) {
        Inst& inst = marked.code[value];
        if (inst.op == Op::Div && inst.type == Type::F32 && varying[value] &&
            !varying[inst.args[1]]) {
            inst.imm = needed[value] == Exactness::Any       ? multiply
                       : needed[value] == Exactness::Rounded ? multiply_and_correct
                                                             : divide;
        }
    }
    ir::Builder b;
    ir::inline_function(marked, b, [&](const Inst& inst) -> std::optional<Value> {
        if (inst.op != Op::Div || inst.imm == divide) {
            return std::nullopt;
        }
        const Value reciprocal = b.div(b.f32(1), inst.args[1]);
        const Value quotient = b.mul(inst.args[0], reciprocal);
        if (inst.imm == multiply) {
            return quotient;
        }
        // 41 * (1 / 41) is just under 1, so check for the wholes and halves where rounding steps.
        const Value halves = b.op(Op::RoundEven, b.add(quotient, quotient));
        const Value nearest = b.mul(halves, b.f32(0.5F));
        const Value is_exact = b.op(Op::Eq, b.mul(nearest, inst.args[1]), inst.args[0]);
        return b.select(is_exact, nearest, quotient);
    });
    return b.finish();
}

} // namespace pxw::plan
