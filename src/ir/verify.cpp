#include "core/error.h"
#include "ir/analysis.h"

#include <algorithm>

namespace pxw::ir {
namespace {

bool is_integer(Type type) { return type == Type::I32 || type == Type::U32; }
bool is_word(Type type) { return is_integer(type) || type == Type::F32; }
bool is_scalar(Type type) { return is_word(type) || type == Type::Bool; }

bool types_agree(const Function& function, const Inst& inst) {
    std::array<Type, 4> arg = {};
    std::ranges::transform(inst.args, arg.begin(), [&](Value value) {
        return value == no_value ? Type::Void : function[value].type;
    });
    const Type type = inst.type;
    const bool unary = arg[0] == type && arg[1] == Type::Void;
    const bool binary = arg[0] == type && arg[1] == type;
    const bool comparison = type == Type::Bool && arg[0] == arg[1];
    switch (inst.op) {
    case Op::Const: return is_scalar(type);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Min:
    case Op::Max: return binary && is_word(type);
    case Op::Neg:
    case Op::Abs: return unary && is_word(type);
    case Op::Rem: return binary && is_integer(type);
    case Op::Atan2: return binary && type == Type::F32;
    case Op::Fma: return binary && type == Type::F32 && arg[2] == type;
    case Op::And:
    case Op::Or:
    case Op::Xor: return binary && is_scalar(type) && type != Type::F32;
    case Op::Not: return unary && is_scalar(type) && type != Type::F32;
    case Op::Shl:
    case Op::Shr: return arg[0] == type && is_integer(type) && is_integer(arg[1]);
    case Op::Eq:
    case Op::Ne: return comparison && is_scalar(arg[0]);
    case Op::Lt:
    case Op::Le: return comparison && is_word(arg[0]);
    case Op::Select:
        return arg[0] == Type::Bool && arg[1] == type && arg[2] == type && is_scalar(type);
    case Op::Convert: return is_scalar(type) && is_scalar(arg[0]);
    case Op::Bitcast: return is_word(type) && is_word(arg[0]);
    case Op::HalfToFloat:
    case Op::UnpackUnorm8: return type == Type::F32 && arg[0] == Type::U32;
    case Op::FloatToHalf: return type == Type::U32 && arg[0] == Type::F32;
    case Op::PackUnorm8: return type == Type::U32 && std::ranges::count(arg, Type::F32) == 4;
    case Op::MinOfSamples:
    case Op::MaxOfSamples: return binary && type == Type::U32;
    case Op::MakeQuad: return type == Type::Quad && std::ranges::all_of(arg, is_word);
    case Op::Lane: return is_word(type) && arg[0] == Type::Quad && inst.imm < 4;
    case Op::Load: return arg[0] == Type::I32 && (is_word(type) || type == Type::Quad);
    case Op::Store: return arg[0] == Type::I32 && (is_word(arg[1]) || arg[1] == Type::Quad);
    case Op::Atomic: return arg[0] == Type::I32 && is_integer(type) && arg[1] == type;
    case Op::If:
    case Op::While:
    case Op::Require: return arg[0] == Type::Bool;
    case Op::Phi:
    case Op::Carried: return binary && is_scalar(type);
    case Op::Else:
    case Op::EndIf:
    case Op::Loop:
    case Op::EndLoop:
    case Op::Fence:
    case Op::Argument:
    case Op::Call:
    case Op::Barrier: return type == Type::Void;
    case Op::PixelX:
    case Op::PixelY:
    case Op::LocalId:
    case Op::GroupId: return type == Type::I32;
    case Op::Own: return type == Type::Quad;
    case Op::Fetch: return type == Type::Quad && arg[0] == Type::I32 && arg[1] == Type::I32;
    case Op::Sample: return type == Type::Quad && arg[0] == Type::F32 && arg[1] == Type::F32;
    case Op::Emit: return arg[0] == Type::Quad;
    case Op::Put:
    case Op::Count:
        return arg[0] == Type::I32 && arg[1] == Type::I32 &&
               arg[2] == (inst.op == Op::Put ? Type::Quad : Type::I32);
    default: return unary && type == Type::F32;
    }
}

class Verifier {
public:
    explicit Verifier(const Function& function) : function_(function), structure_(function) {}

    [[nodiscard]] const char* fault_of(Value value) const {
        const Inst& inst = function_[value];
        for (size_t i = 0; i < inst.args.size(); ++i) {
            if (inst.args[i] != no_value && !is_visible(inst.args[i], place_of_use(value, i))) {
                return "uses a value that it cannot see";
            }
        }
        if (!types_agree(function_, inst)) {
            return "has types that do not agree";
        }
        if (accesses_memory(inst.op) &&
            (inst.imm >= function_.memories.size() ||
             (inst.op != Op::Load && function_.memories[inst.imm].read_only))) {
            return "names a memory that is missing or read-only";
        }
        if (inst.op == Op::Emit && structure_.parent(value) != no_value) {
            return "stands inside a region";
        }
        if ((inst.op == Op::Phi || inst.op == Op::Carried) && !follows_its_marker(value)) {
            return "stands apart from its region";
        }
        return nullptr;
    }

private:
    [[nodiscard]] Value place_of_use(Value user, size_t argument) const {
        const Op op = function_[user].op;
        if (op != Op::Phi && op != Op::Carried) {
            return user;
        }
        const Region& region = structure_.region(user);
        const Value first_place = op == Op::Phi ? region.middle : region.begin;
        return argument == 0 ? first_place : region.end;
    }

    [[nodiscard]] bool is_visible(Value value, Value place) const {
        if (value >= function_.size() || function_[value].op == Op::Const) {
            return value < function_.size();
        }
        const Value parent = structure_.parent(value);
        if (value >= place || parent == no_value) {
            return value < place;
        }
        const Region& region = structure_.region(parent);
        const bool in_first_arm = function_[parent].op == Op::If && value < region.middle;
        return place <= (in_first_arm ? region.middle : region.end);
    }

    [[nodiscard]] bool follows_its_marker(Value value) const {
        const Op op = function_[value].op;
        const Region& region = structure_.region(value);
        while (function_[value].op == op || function_[value].op == Op::Const) {
            --value;
        }
        return op == Op::Phi ? value == region.end && function_[value].op == Op::EndIf
                             : value == region.begin && function_[value].op == Op::Loop;
    }

    const Function& function_;
    Structure structure_;
};

} // namespace

void verify(const Function& function) {
    const Verifier verifier(function);
    for (Value value = 0; value < function.size(); ++value) {
        if (const char* fault = verifier.fault_of(value)) {
            fail(PXW_ERROR_INTERNAL, "internal error: %{} ({}) {}", value,
                 name_of(function[value].op), fault);
        }
    }
}

} // namespace pxw::ir
