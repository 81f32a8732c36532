#include "glsl/builtins.h"

#include <cmath>
#include <numbers>

namespace pxw::glsl {
namespace {

using namespace glslang;
using ir::Op;
using ir::Type;

Scalar abs(Scalar x) { return apply(Op::Abs, x); }
Scalar floor(Scalar x) { return apply(Op::Floor, x); }
Scalar sqrt(Scalar x) { return apply(Op::Sqrt, x); }
Scalar exp(Scalar x) { return apply(Op::Exp2, x * std::numbers::log2e); }
Scalar log(Scalar x) { return apply(Op::Log2, x) * std::numbers::ln2; }
Scalar other_leg(Scalar x) { return sqrt((1 - x) * (1 + x)); }
Scalar magnitude_bits(Scalar x) { return x.bits_as(Type::U32) & 0x7FFFFFFF; }

Scalar sign(Scalar x) { return select(0 < x, 1, select(x < 0, -1, x.constant(x.type(), 0))); }

Scalar asinh(Scalar x) {
    const Scalar magnitude = log(abs(x) + sqrt(x * x + 1));
    return select(x < 0, -magnitude, magnitude);
}

Scalar pow(Scalar x, Scalar y) {
    const std::optional<float> exponent = y.known();
    if (exponent == 0.5F) {
        return sqrt(x);
    }
    if (exponent == 1.0F) {
        return x;
    }
    if (exponent == 2.0F || exponent == 3.0F || exponent == 4.0F) {
        const Scalar square = x * x;
        return exponent == 2.0F ? square : square * (exponent == 3.0F ? x : square);
    }
    return apply(Op::Exp2, y * apply(Op::Log2, x));
}

/// Adding a whole half would also carry the float just below one half up to 1.
Scalar round(Scalar x) {
    const double almost_half = std::nextafter(0.5F, 0.0F);
    return apply(Op::Trunc, x + select(x < 0, -almost_half, almost_half));
}

Scalar mod(Scalar x, Scalar y) {
    const float divisor = y.known().value_or(0);
    int exponent = 0;
    if (std::frexp(divisor, &exponent) == 0.5F && std::isnormal(divisor)) {
        return x - y * floor(x * (1 / y));
    }
    // Division may be approximate, and then an exact multiple can leave a whole y over.
    const Scalar rest = x - y * floor(x / y);
    return select(abs(y) <= (divisor > 0 ? rest : abs(rest)), rest - y, rest);
}

Scalar smoothstep(Scalar low, Scalar high, Scalar x) {
    const Scalar t = apply(Op::Saturate, (x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

std::optional<Op> same_operation(TOperator op) {
    switch (op) {
    case EOpNegative: return Op::Neg;
    case EOpLogicalNot:
    case EOpVectorLogicalNot:
    case EOpBitwiseNot: return Op::Not;
    case EOpAdd: return Op::Add;
    case EOpSub: return Op::Sub;
    case EOpMul:
    case EOpVectorTimesScalar:
    case EOpMatrixTimesScalar: return Op::Mul;
    case EOpDiv: return Op::Div;
    case EOpLeftShift: return Op::Shl;
    case EOpRightShift: return Op::Shr;
    case EOpAnd: return Op::And;
    case EOpInclusiveOr: return Op::Or;
    case EOpExclusiveOr:
    case EOpLogicalXor: return Op::Xor;
    case EOpVectorEqual: return Op::Eq;
    case EOpVectorNotEqual: return Op::Ne;
    case EOpLessThan: return Op::Lt;
    case EOpLessThanEqual: return Op::Le;
    case EOpSin: return Op::Sin;
    case EOpCos: return Op::Cos;
    case EOpExp2: return Op::Exp2;
    case EOpLog2: return Op::Log2;
    case EOpSqrt: return Op::Sqrt;
    case EOpInverseSqrt: return Op::InverseSqrt;
    case EOpAbs: return Op::Abs;
    case EOpFloor: return Op::Floor;
    case EOpCeil: return Op::Ceil;
    case EOpTrunc: return Op::Trunc;
    case EOpRoundEven: return Op::RoundEven;
    case EOpMin: return Op::Min;
    case EOpMax: return Op::Max;
    default: return std::nullopt;
    }
}

std::optional<Scalar> expand_unary(TOperator op, Scalar x) {
    switch (op) {
    case EOpConvIntToBool:
    case EOpConvUintToBool:
    case EOpConvFloatToBool: return x.converted(Type::Bool);
    case EOpConvBoolToInt:
    case EOpConvUintToInt:
    case EOpConvFloatToInt: return x.converted(Type::I32);
    case EOpConvBoolToUint:
    case EOpConvIntToUint:
    case EOpConvFloatToUint: return x.converted(Type::U32);
    case EOpConvBoolToFloat:
    case EOpConvIntToFloat:
    case EOpConvUintToFloat: return x.converted(Type::F32);
    case EOpRadians: return x * (std::numbers::pi / 180);
    case EOpDegrees: return x * (180 / std::numbers::pi);
    case EOpTan: return apply(Op::Sin, x) / apply(Op::Cos, x);
    case EOpAsin: return apply(Op::Atan2, x, other_leg(x));
    case EOpAcos: return apply(Op::Atan2, other_leg(x), x);
    case EOpAtan: return apply(Op::Atan2, x, 1);
    case EOpSinh: return (exp(x) - exp(-x)) * 0.5;
    case EOpCosh: return (exp(x) + exp(-x)) * 0.5;
    case EOpTanh: return 1 - 2 / (apply(Op::Exp2, x * (2 * std::numbers::log2e)) + 1);
    case EOpAsinh: return asinh(x);
    case EOpAcosh: return log(x + sqrt((x - 1) * (x + 1)));
    case EOpAtanh: return log((1 + x) / (1 - x)) * 0.5;
    case EOpExp: return exp(x);
    case EOpLog: return log(x);
    case EOpSign: return sign(x);
    case EOpRound: return round(x);
    case EOpFract: return x - floor(x);
    // By the bits, since a driver may assume that no float is either.
    case EOpIsNan: return 0x7F800000 < magnitude_bits(x);
    case EOpIsInf: return equal(magnitude_bits(x), 0x7F800000);
    default: return std::nullopt;
    }
}

} // namespace

std::optional<Scalar> expand_arithmetic(TOperator op, const Vector& args) {
    const Scalar x = args[0];
    if (const auto same = same_operation(op)) {
        return args.size() == 1 ? apply(*same, x) : apply(*same, x, args[1]);
    }
    if (args.size() == 1) {
        return expand_unary(op, x);
    }
    const Scalar y = args[1];
    const Scalar z = args.back();
    switch (op) {
    case EOpGreaterThan: return y < x;
    case EOpGreaterThanEqual: return y <= x;
    case EOpMod: return x.type() == Type::F32 ? mod(x, y) : apply(Op::Rem, x, y);
    case EOpAtan: return apply(Op::Atan2, x, y);
    case EOpPow: return pow(x, y);
    case EOpStep: return select(y < x, 0, 1);
    case EOpClamp: return clamp(x, y, z);
    case EOpMix: return z.type() == Type::Bool ? select(z, y, x) : x + (y - x) * z;
    case EOpSmoothStep: return smoothstep(x, y, z);
    case EOpFma: return x * y + z;
    default: return std::nullopt;
    }
}

} // namespace pxw::glsl
