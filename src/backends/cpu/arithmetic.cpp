#include "backends/cpu/arithmetic.h"

#include "backends/cpu/float_math.h"
#include "core/error.h"

#include <bit>

namespace pxw::backend::cpu {
namespace {

using ir::Op;
using ir::Type;

class Arithmetic {
public:
    Arithmetic(Writer& writer, const ir::Function& function, const ir::Inst& inst,
               std::span<const Reg> regs)
        : w_(writer), math_(writer), function_(function), inst_(inst), regs_(regs) {}

    Reg write() {
        switch (inst_.op) {
        case Op::Const: return constant();
        case Op::Select: return w_.select(arg(0), arg(1), arg(2));
        case Op::Convert: return convert();
        case Op::Bitcast: return w_.as(llvm_type(inst_.type), arg(0));
        case Op::HalfToFloat: return math_.from_half(arg(0));
        case Op::UnpackUnorm8: return unpack();
        case Op::PackUnorm8: return pack();
        case Op::MinOfSamples: return of_samples("umin");
        case Op::MaxOfSamples: return of_samples("umax");
        default: return source(0).type == Type::F32 ? of_floats(arg(0)) : of_integers(arg(0));
        }
    }

private:
    [[nodiscard]] const Reg& arg(size_t index) const { return regs_[inst_.args[index]]; }
    [[nodiscard]] const ir::Inst& source(size_t index) const {
        return function_[inst_.args[index]];
    }
    [[nodiscard]] bool is_signed() const { return source(0).type == Type::I32; }

    [[noreturn]] void wrong_type() const {
        fail(PXW_ERROR_INTERNAL, "internal error: '{}' of the wrong type", ir::name_of(inst_.op));
    }

    [[nodiscard]] Reg constant() const {
        switch (inst_.type) {
        case Type::Bool: return Writer::boolean(inst_.imm != 0);
        case Type::F32: return f32(std::bit_cast<float>(inst_.imm));
        default: return i32(inst_.imm);
        }
    }

    Reg of_floats(const Reg& x) {
        switch (inst_.op) {
        case Op::Add: return w_.binary("fadd", x, arg(1));
        case Op::Sub: return w_.binary("fsub", x, arg(1));
        case Op::Fma: return w_.intrinsic("fmuladd", {x, arg(1), arg(2)});
        case Op::Mul: return w_.binary("fmul", x, arg(1));
        case Op::Div: return w_.binary("fdiv", x, arg(1));
        case Op::Neg: return w_.unary("fneg", x);
        case Op::Abs: return math_.abs(x);
        case Op::Min: return math_.min(x, arg(1));
        case Op::Max: return math_.max(x, arg(1));
        case Op::Floor: return math_.floor(x);
        case Op::Ceil: return math_.ceil(x);
        case Op::Trunc: return math_.trunc(x);
        case Op::RoundEven: return math_.round_even(x);
        case Op::Sqrt: return w_.intrinsic("sqrt", {x});
        case Op::InverseSqrt: return w_.binary("fdiv", f32(1), w_.intrinsic("sqrt", {x}));
        case Op::Exp2: return math_.exp2(x);
        case Op::Log2: return math_.log2(x);
        case Op::Sin: return math_.sin(x);
        case Op::Cos: return math_.cos(x);
        case Op::Atan2: return math_.atan2(x, arg(1));
        case Op::Saturate: return math_.min(math_.max(x, f32(0)), f32(1));
        case Op::FloatToHalf: return math_.to_half(x);
        case Op::Eq: return w_.compare("oeq", x, arg(1));
        case Op::Ne: return w_.compare("une", x, arg(1));
        case Op::Lt: return w_.compare("olt", x, arg(1));
        case Op::Le: return w_.compare("ole", x, arg(1));
        default: wrong_type();
        }
    }

    Reg of_integers(const Reg& x) {
        switch (inst_.op) {
        case Op::Add: return w_.binary("add", x, arg(1));
        case Op::Sub: return w_.binary("sub", x, arg(1));
        case Op::Mul: return w_.binary("mul", x, arg(1));
        case Op::Div: return quotient();
        case Op::Rem: return w_.binary("sub", x, w_.binary("mul", quotient(), arg(1)));
        case Op::Neg: return w_.binary("sub", i32(0), x);
        case Op::Abs:
            return is_signed() ? w_.intrinsic("smax", {x, w_.binary("sub", i32(0), x)}) : x;
        case Op::Min: return w_.intrinsic(is_signed() ? "smin" : "umin", {x, arg(1)});
        case Op::Max: return w_.intrinsic(is_signed() ? "smax" : "umax", {x, arg(1)});
        case Op::And: return w_.binary("and", x, arg(1));
        case Op::Or: return w_.binary("or", x, arg(1));
        case Op::Xor: return w_.binary("xor", x, arg(1));
        case Op::Not: return inst_.type == Type::Bool ? w_.invert(x) : w_.binary("xor", x, i32(-1));
        case Op::Shl: return w_.binary("shl", x, shift_count());
        case Op::Shr: return w_.binary(is_signed() ? "ashr" : "lshr", x, shift_count());
        case Op::Eq: return w_.compare("eq", x, arg(1));
        case Op::Ne: return w_.compare("ne", x, arg(1));
        case Op::Lt: return w_.compare(is_signed() ? "slt" : "ult", x, arg(1));
        case Op::Le: return w_.compare(is_signed() ? "sle" : "ule", x, arg(1));
        default: wrong_type();
        }
    }

    Reg shift_count() { return w_.binary("and", arg(1), i32(31)); }

    Reg quotient() {
        const ir::Inst& divisor = source(1);
        if (divisor.op == Op::Const && divisor.imm != 0 && divisor.imm != UINT32_MAX) {
            return w_.binary(is_signed() ? "sdiv" : "udiv", arg(0), arg(1));
        }
        // Doubles divide words exactly enough to truncate, in vectors, and with no trap.
        const Reg top = to_real(arg(0), "double");
        return to_integer(w_.binary("fdiv", top, to_real(arg(1), "double")));
    }

    Reg to_real(const Reg& x, const std::string& type) {
        return w_.cast(is_signed() ? "sitofp" : "uitofp", x, type);
    }

    Reg to_integer(const Reg& x) {
        return w_.unary("freeze", w_.cast(inst_.type == Type::I32 ? "fptosi" : "fptoui", x, "i32"));
    }

    Reg convert() {
        const Reg& x = arg(0);
        const Type from = source(0).type;
        if (llvm_type(inst_.type) == x.type) {
            return x;
        }
        if (inst_.type == Type::Bool) {
            return w_.compare(from == Type::F32 ? "une" : "ne", x, Writer::zero(x));
        }
        if (from == Type::Bool) {
            return inst_.type == Type::F32 ? w_.select(x, f32(1), f32(0))
                                           : w_.cast("zext", x, "i32");
        }
        return from == Type::F32 ? to_integer(x) : to_real(x, "float");
    }

    Reg of_samples(std::string_view name) {
        const bool varying = arg(0).varying || arg(1).varying;
        const uint32_t count = (varying ? w_.lanes() : 1) * 32 / inst_.imm;
        const std::string type = fmt::format("<{} x i{}>", count, inst_.imm);
        const auto samples = [&](size_t index) {
            return w_.define(
                type, false,
                fmt::format("bitcast {} to {}", w_.typed(w_.widen_if(varying, arg(index))), type));
        };
        const Reg a = samples(0);
        const Reg result =
            w_.call(a, fmt::format("llvm.{}.v{}i{}", name, count, inst_.imm), {a, samples(1)});
        return w_.define(
            "i32", varying,
            fmt::format("bitcast {} to {}", w_.typed(result), w_.type_of({"i32", "", varying})));
    }

    Reg byte_of(const ir::Inst& unpacking) {
        const Reg shifted = w_.binary("lshr", regs_[unpacking.args[0]], i32(8 * unpacking.imm));
        return w_.binary("and", shifted, i32(255));
    }

    /// Never fused: only the rounded product of 255 is exactly 1.
    Reg unpack() {
        const Reg product =
            w_.binary("fmul", w_.cast("sitofp", byte_of(inst_), "float"), f32(1.0F / 255));
        // For AArch64, LLVM fuses any product with a sum that allows it.
        return w_.set() == InstructionSet::Neon ? w_.intrinsic("arithmetic.fence", {product})
                                                : product;
    }

    Reg pack() {
        Reg word = i32(0);
        for (uint32_t i = 0; i < 4; ++i) {
            // Adding 2^23 leaves the rounded level in the low byte. Only the top byte has other
            // bits, which any shift drops.
            const Reg level =
                source(i).op == Op::UnpackUnorm8
                    ? byte_of(source(i))
                    : w_.as("i32", math_.add(math_.mul(arg(i), f32(255)), f32(0x1p23F)));
            const Reg placed =
                i == 0 ? w_.binary("and", level, i32(255)) : w_.binary("shl", level, i32(8 * i));
            word = w_.binary("or", word, placed);
        }
        return word;
    }

    Writer& w_;
    FloatMath math_;
    const ir::Function& function_;
    const ir::Inst& inst_;
    std::span<const Reg> regs_;
};

} // namespace

std::string llvm_type(Type type) {
    return type == Type::Bool ? "i1" : type == Type::F32 ? "float" : "i32";
}

Reg write_arithmetic(Writer& writer, const ir::Function& function, const ir::Inst& inst,
                     std::span<const Reg> regs) {
    return Arithmetic(writer, function, inst, regs).write();
}

} // namespace pxw::backend::cpu
