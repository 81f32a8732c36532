#include "ir/linear.h"

namespace pxw::ir {
namespace {

/// A longer sum counts as one value, so that a long chain takes no more than linear time.
constexpr size_t most_terms = 8;

void add_multiple(Linear& sum, const Linear& more, uint32_t factor) {
    sum.pixel[0] += more.pixel[0] * factor;
    sum.pixel[1] += more.pixel[1] * factor;
    sum.constant += more.constant * factor;
    for (const auto& [other, times] : more.others) {
        if ((sum.others[other] += times * factor) == 0) {
            sum.others.erase(other);
        }
    }
}

} // namespace

std::vector<Linear> linear_forms(const Function& function) {
    constexpr uint32_t minus_one = UINT32_MAX;
    std::vector<Linear> forms(function.size());
    for (Value value = 0; value < function.size(); ++value) {
        if (const Inst& inst = function[value]; inst.op == Op::Const && inst.type == Type::I32) {
            forms[value].constant = inst.imm;
        }
    }
    for (Value value = 0; value < function.size(); ++value) {
        const Inst& inst = function[value];
        if (inst.type != Type::I32 || inst.op == Op::Const) {
            continue;
        }
        Linear& form = forms[value];
        if (inst.op == Op::PixelX || inst.op == Op::PixelY) {
            form.pixel[inst.op == Op::PixelX ? 0 : 1] = 1;
        } else if (inst.op == Op::Add || inst.op == Op::Sub) {
            form = forms[inst.args[0]];
            add_multiple(form, forms[inst.args[1]], inst.op == Op::Add ? 1 : minus_one);
        } else if (inst.op == Op::Neg) {
            add_multiple(form, forms[inst.args[0]], minus_one);
        } else if (inst.op == Op::Mul && function[inst.args[1]].op == Op::Const) {
            add_multiple(form, forms[inst.args[0]], function[inst.args[1]].imm);
        } else {
            form.others[value] = 1;
        }
        if (form.others.size() > most_terms) {
            form = {.others = {{value, 1}}};
        }
    }
    return forms;
}

bool counts_up(const Function& function, Value value) {
    if (function[value].op != Op::Carried || function[value].type != Type::I32) {
        return false;
    }
    const Inst& next = function[function[value].args[1]];
    return next.op == Op::Add && next.args[0] == value && function[next.args[1]].op == Op::Const &&
           function[next.args[1]].imm == 1;
}

} // namespace pxw::ir
