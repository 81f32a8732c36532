#include "ir/evaluate.h"

#include "core/error.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace pxw::ir {
namespace {

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }
uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }
uint32_t bit(bool value) { return value ? 1 : 0; }

[[noreturn]] void wrong_type(Op op) {
    fail(PXW_ERROR_INTERNAL, "internal error: '{}' of the wrong type", name_of(op));
}

float saturate(float x) { return x > 0 ? std::min(x, 1.0F) : 0.0F; }

float half_to_float(uint32_t half) {
    const int exponent = static_cast<int>((half >> 10U) & 31U);
    const auto fraction = static_cast<float>(half & 1023U);
    float magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? HUGE_VALF : std::numeric_limits<float>::quiet_NaN();
    }
    return (half & 0x8000U) != 0 ? -magnitude : magnitude;
}

uint32_t float_to_half(float value) {
    const uint32_t sign = (bits_of(value) >> 16U) & 0x8000U;
    const float magnitude = std::fabs(value);
    if (!(magnitude < 65520.0F)) {
        return sign | (std::isnan(value) ? 0x7E00U : 0x7C00U);
    }
    const int exponent = std::max(-14, static_cast<int>(bits_of(magnitude) >> 23U) - 127);
    // The leading 1, and any carry from rounding, add themselves to the exponent's field.
    const auto steps = static_cast<uint32_t>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return sign | ((static_cast<uint32_t>(exponent + 14) << 10U) + steps);
}

uint32_t float_operation(Op op, float a, float b) {
    switch (op) {
    case Op::Add: return bits_of(a + b);
    case Op::Sub: return bits_of(a - b);
    case Op::Mul: return bits_of(a * b);
    case Op::Div: return bits_of(a / b);
    case Op::Neg: return bits_of(-a);
    case Op::Abs: return bits_of(std::fabs(a));
    case Op::Min: return bits_of(std::fmin(a, b));
    case Op::Max: return bits_of(std::fmax(a, b));
    case Op::Floor: return bits_of(std::floor(a));
    case Op::Ceil: return bits_of(std::ceil(a));
    case Op::Trunc: return bits_of(std::trunc(a));
    case Op::RoundEven: return bits_of(std::nearbyint(a));
    case Op::Sqrt: return bits_of(std::sqrt(a));
    case Op::InverseSqrt: return bits_of(1 / std::sqrt(a));
    case Op::Exp2: return bits_of(std::exp2(a));
    case Op::Log2: return bits_of(std::log2(a));
    case Op::Sin: return bits_of(std::sin(a));
    case Op::Cos: return bits_of(std::cos(a));
    case Op::Atan2: return bits_of(std::atan2(a, b));
    case Op::Saturate: return bits_of(saturate(a));
    case Op::FloatToHalf: return float_to_half(a);
    case Op::Eq: return bit(a == b);
    case Op::Ne: return bit(a != b);
    case Op::Lt: return bit(a < b);
    case Op::Le: return bit(a <= b);
    default: wrong_type(op);
    }
}

int64_t widen(Type type, uint32_t bits) {
    return type == Type::I32 ? int64_t{static_cast<int32_t>(bits)} : int64_t{bits};
}

/// In 64 bits, where nothing that two words give can overflow.
int64_t integer_operation(Op op, Type type, int64_t a, int64_t b) {
    switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return static_cast<uint32_t>(a) * static_cast<uint32_t>(b);
    case Op::Div: return b == 0 ? 0 : a / b;
    case Op::Rem: return b == 0 ? 0 : a % b;
    case Op::Neg: return -a;
    case Op::Abs: return std::abs(a);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return type == Type::Bool ? a ^ 1 : ~a;
    case Op::Shl: return a << (b & 31);
    case Op::Shr: return a >> (b & 31);
    case Op::Eq: return bit(a == b);
    case Op::Ne: return bit(a != b);
    case Op::Lt: return bit(a < b);
    case Op::Le: return bit(a <= b);
    default: wrong_type(op);
    }
}

uint32_t convert(Type to, Type from, uint32_t bits) {
    const double value =
        from == Type::F32 ? as_float(bits) : static_cast<double>(widen(from, bits));
    if (to == Type::F32) {
        return bits_of(static_cast<float>(value));
    }
    if (to == Type::Bool) {
        return bit(value != 0);
    }
    if (from != Type::F32) {
        return bits;
    }
    const double low = to == Type::I32 ? INT32_MIN : 0;
    const double high = to == Type::I32 ? INT32_MAX : UINT32_MAX;
    return std::isnan(value)
               ? 0
               : static_cast<uint32_t>(static_cast<int64_t>(std::clamp(value, low, high)));
}

uint32_t pack_unorm8(const std::array<uint32_t, 4>& channels) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; ++i) {
        const float level = std::nearbyint(saturate(as_float(channels[i])) * 255);
        word |= static_cast<uint32_t>(level) << (8 * i);
    }
    return word;
}

uint32_t extreme_samples(const Inst& inst, uint32_t a, uint32_t b) {
    uint32_t word = 0;
    for (uint32_t mask = (1U << inst.imm) - 1; mask != 0; mask <<= inst.imm) {
        word |= inst.op == Op::MinOfSamples ? std::min(a & mask, b & mask)
                                            : std::max(a & mask, b & mask);
    }
    return word;
}

} // namespace

uint32_t evaluate(const Inst& inst, Type operand, const std::array<uint32_t, 4>& args) {
    switch (inst.op) {
    case Op::Select: return args[0] != 0 ? args[1] : args[2];
    case Op::MinOfSamples:
    case Op::MaxOfSamples: return extreme_samples(inst, args[0], args[1]);
    case Op::Fma: return bits_of(std::fma(as_float(args[0]), as_float(args[1]), as_float(args[2])));
    case Op::Convert: return convert(inst.type, operand, args[0]);
    case Op::Bitcast: return args[0];
    case Op::HalfToFloat: return bits_of(half_to_float(args[0]));
    case Op::UnpackUnorm8:
        return bits_of(static_cast<float>((args[0] >> (8 * inst.imm)) & 255U) / 255);
    case Op::PackUnorm8: return pack_unorm8(args);
    default: break;
    }
    if (operand == Type::F32) {
        return float_operation(inst.op, as_float(args[0]), as_float(args[1]));
    }
    return static_cast<uint32_t>(
        integer_operation(inst.op, operand, widen(operand, args[0]), widen(operand, args[1])));
}

} // namespace pxw::ir
