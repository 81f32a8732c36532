#include "plan/usual_path.h"

#include "ir/transform.h"
#include "plan/fuse.h"

namespace pxw::plan {
namespace {

using ir::Function;
using ir::Inst;
using ir::Op;
using ir::Type;
using ir::Value;

/// The planner's conditions are a few operations on the values.
Value recomputed(const Function& body, Value value, ir::Builder& b) {
    Inst inst = body[value];
    for (Value& arg : inst.args) {
        arg = arg == ir::no_value ? arg : recomputed(body, arg, b);
    }
    if (inst.op == Op::Load) {
        inst.imm = b.add_memory(body.memories[inst.imm]);
    }
    return b.emit(inst);
}

} // namespace

std::optional<Pass> usual_twin(const Pass& pass) {
    Pass twin = pass;
    Function& body = twin.kernel.body;
    const Value yes = body.size();
    body.code.push_back({.op = Op::Const, .type = Type::Bool, .imm = 1});
    ir::Builder conditions;
    for (Inst& inst : body.code) {
        if (inst.op == Op::If && inst.imm != 0) {
            conditions.emit(Op::Require, Type::Void, 0, recomputed(body, inst.args[0], conditions));
            inst.args[0] = yes;
        }
    }
    twin.replaces_last_if = conditions.finish();
    if (twin.replaces_last_if.code.empty()) {
        return std::nullopt;
    }
    body = ir::simplified(std::move(body));
    keep_used_planes(twin);
    return twin;
}

} // namespace pxw::plan
