#include "plan/stage_cost.h"

#include "ir/analysis.h"
#include "ir/transform.h"
#include "plan/stage_code.h"

#include <algorithm>

namespace pxw::plan {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr double guessed_iterations = 8;
/// Clamping, addressing and unpacking.
constexpr double fetch_operations = 10;

/// Leaves each read as an instruction that names its edge.
class OpaqueInputs final : public StageInputs {
public:
    explicit OpaqueInputs(ir::Builder& b) : b_(b) {}

    Value coordinate(uint32_t axis) override { return b_.op(axis == 0 ? Op::PixelX : Op::PixelY); }
    Pixel own(EdgeId edge) override { return lanes(b_.emit(Op::Own, Type::Quad, edge)); }

    Pixel fetch(EdgeId edge, Value x, Value y) override {
        return lanes(b_.emit(Op::Fetch, Type::Quad, edge, x, y));
    }

private:
    Pixel lanes(Value quad) {
        return {b_.lane(Type::F32, quad, 0), b_.lane(Type::F32, quad, 1),
                b_.lane(Type::F32, quad, 2), b_.lane(Type::F32, quad, 3)};
    }

    ir::Builder& b_;
};

ir::Function code_of(const Pipeline& pipeline, const Stage& stage) {
    ir::Builder b;
    OpaqueInputs inputs(b);
    for (const Pixel& pixel : emit_stage(b, pipeline, stage, inputs)) {
        b.emit(Op::Emit, Type::Void, 0, b.op(Op::MakeQuad, pixel[0], pixel[1], pixel[2], pixel[3]));
    }
    return b.finish();
}

double operations_of(Op op) {
    switch (op) {
    case Op::Own:
    case Op::Lane:
    case Op::MakeQuad:
    case Op::Emit:
    case Op::Phi:
    case Op::Carried:
    case Op::Saturate: return 0;
    case Op::Fetch: return fetch_operations;
    case Op::Div:
    case Op::Sqrt:
    case Op::InverseSqrt:
    case Op::Load: return 4;
    case Op::Exp2:
    case Op::Log2:
    case Op::Sin:
    case Op::Cos:
    case Op::Atan2: return 8;
    default: return 1;
    }
}

Reads& reads_of(StageCost& cost, EdgeId edge) {
    const auto found = std::ranges::find(cost.reads, edge, &Reads::edge);
    return found != cost.reads.end() ? *found : cost.reads.emplace_back(Reads{.edge = edge});
}

} // namespace

StageCost cost_of(const Pipeline& pipeline, const Stage& stage) {
    const ir::Function code = code_of(pipeline, stage);
    const ir::Structure structure(code);
    const std::vector<bool> per_pixel =
        ir::find_varying(code, structure, ir::differs_by_pixel_or_round);
    StageCost cost;
    double repeats = 1;
    for (Value value = 0; value < code.size(); ++value) {
        const ir::Inst& inst = code[value];
        if (inst.op == Op::Loop || inst.op == Op::EndLoop) {
            repeats *= inst.op == Op::Loop ? guessed_iterations : 1 / guessed_iterations;
        } else if ((inst.op == Op::If || inst.op == Op::EndIf) &&
                   !per_pixel[structure.region(value).begin]) {
            repeats *= inst.op == Op::If ? 0.5 : 2; // All pixels take the same one of its two arms.
        } else if (inst.op == Op::Own) {
            reads_of(cost, inst.imm).own = true;
        } else if (inst.op == Op::Fetch) {
            reads_of(cost, inst.imm).fetches += repeats;
            ++reads_of(cost, inst.imm).fetch_sites;
        }
        if (per_pixel[value]) {
            cost.operations += repeats * operations_of(inst.op);
            cost.length += std::min(1.0, operations_of(inst.op));
        }
    }
    if (stage.kind == StageKind::Mix) {
        cost.operations = 1; // Its work stands in a branch that is seldom taken.
    }
    return cost;
}

} // namespace pxw::plan
