#include "ir/bounds.h"

#include "ir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace pxw::ir {
namespace {

constexpr double word_values = 0x1p32;
constexpr double pi = std::numbers::pi;
// Well over what Vulkan allows a GPU.
constexpr double division_error = 1e-6;
constexpr double function_error = 3e-5;
constexpr double angle_error = 1e-3;

double magnitude(const Bounds& a) { return std::max(-a.low, a.high); }
bool may_be_infinite(const Bounds& a) { return std::isinf(magnitude(a)); }

Bounds absolute(const Bounds& a) {
    return {std::max({a.low, -a.high, 0.0}), magnitude(a), a.may_be_nan};
}

template <typename Operation>
Bounds at_corners(const Bounds& a, const Bounds& b, const Operation& operation) {
    Bounds result = {HUGE_VAL, -HUGE_VAL, a.may_be_nan || b.may_be_nan};
    for (const double x : {a.low, a.high}) {
        for (const double y : {b.low, b.high}) {
            const double value = operation(x, y);
            result.may_be_nan |= std::isnan(value);
            result.low = std::min(result.low, std::isnan(value) ? 0 : value);
            result.high = std::max(result.high, std::isnan(value) ? 0 : value);
        }
    }
    return result;
}

template <typename Rising> Bounds through(const Bounds& a, const Rising& function) {
    return {function(a.low), function(a.high), a.may_be_nan};
}

double float_below(double value) {
    if (value > 0 && value < FLT_MIN) {
        return 0; // A device may flush it.
    }
    if (std::abs(value) > FLT_MAX) {
        return value < 0 ? -HUGE_VAL : FLT_MAX;
    }
    const auto nearest = static_cast<float>(value);
    return nearest <= value ? nearest : std::nextafter(nearest, -HUGE_VALF);
}

/// Holds the exact values too, and so what a fused multiply and add makes of them.
Bounds as_floats(const Bounds& a, double relative_error = 0, double error = 0) {
    const auto lowered = [&](double x) {
        return float_below(x * (x < 0 ? 1 + relative_error : 1 - relative_error) - error);
    };
    return {lowered(a.low), -lowered(-a.high), a.may_be_nan};
}

/// A compiler may have regrouped the sums that led here, which matters at a step.
template <typename Rising> Bounds stepped(const Bounds& a, const Rising& function) {
    return through(a.low == a.high ? a : as_floats(a, division_error, 1.0 / 64), function);
}

Bounds sine(const Bounds& a, double phase) {
    constexpr double farthest_with_any_precision = 1000;
    Bounds result = {-1, 1, a.may_be_nan || may_be_infinite(a)};
    if (magnitude(a) < farthest_with_any_precision) {
        const auto passes = [&](double angle) {
            return std::ceil((a.low + phase - angle) / (2 * pi)) <=
                   (a.high + phase - angle) / (2 * pi);
        };
        const Bounds ends = at_corners(a, a, [&](double x, double) { return std::sin(x + phase); });
        result.low = passes(-pi / 2) ? -1 : ends.low;
        result.high = passes(pi / 2) ? 1 : ends.high;
    }
    return as_floats(result, 0, angle_error);
}

Bounds angle(const Bounds& y, const Bounds& x) {
    const bool meets_the_cut = x.low <= 0 && y.may_be(0);
    return as_floats(meets_the_cut
                         ? Bounds{-pi, pi, x.may_be_nan || y.may_be_nan || x.may_be(0)}
                         : at_corners(y, x, [](double a, double b) { return std::atan2(a, b); }),
                     0, angle_error);
}

Bounds not_negative(const Bounds& a) {
    return {std::max(a.low, 0.0), std::max(a.high, 0.0), a.may_be_nan || a.low < 0};
}

Bounds float_bounds(const Inst& inst, const Bounds& a, const Bounds& b) {
    const bool may_be_nan = a.may_be_nan || b.may_be_nan;
    const auto sum = [&](double low, double high) {
        return may_be_infinite(a) && may_be_infinite(b) ? Bounds::any(Type::F32)
                                                        : as_floats({low, high, may_be_nan});
    };
    switch (inst.op) {
    case Op::Add: return sum(a.low + b.low, a.high + b.high);
    case Op::Sub: return sum(a.low - b.high, a.high - b.low);
    case Op::Mul: {
        const bool is_square = inst.args[0] == inst.args[1];
        Bounds product = at_corners(is_square ? absolute(a) : a, is_square ? absolute(a) : b,
                                    [](double x, double y) { return x * y; });
        product.may_be_nan |= may_be_infinite(a) || may_be_infinite(b);
        return as_floats(product);
    }
    case Op::Div:
        return b.may_be(0) || may_be_infinite(a)
                   ? Bounds::any(Type::F32)
                   : as_floats(at_corners(a, b, [](double x, double y) { return x / y; }),
                               division_error, FLT_MIN);
    case Op::Floor: return stepped(a, [](double x) { return std::floor(x); });
    case Op::Ceil: return stepped(a, [](double x) { return std::ceil(x); });
    case Op::Trunc: return stepped(a, [](double x) { return std::trunc(x); });
    case Op::RoundEven: return stepped(a, [](double x) { return std::nearbyint(x); });
    case Op::Sqrt:
        return as_floats(through(not_negative(a), [](double x) { return std::sqrt(x); }),
                         division_error);
    case Op::InverseSqrt: {
        const Bounds x = not_negative(a);
        return as_floats({1 / std::sqrt(x.high), 1 / std::sqrt(x.low), x.may_be_nan},
                         division_error);
    }
    case Op::Exp2:
        return as_floats(through(a, [](double x) { return std::exp2(x); }), function_error,
                         FLT_MIN);
    case Op::Log2:
        return as_floats(through(not_negative(a), [](double x) { return std::log2(x); }),
                         division_error, division_error);
    case Op::Sin: return sine(a, 0);
    case Op::Cos: return sine(a, pi / 2);
    case Op::Atan2: return angle(a, b);
    case Op::Saturate:
        return {a.may_be_nan ? 0 : std::clamp(a.low, 0.0, 1.0), std::clamp(a.high, 0.0, 1.0)};
    default: return Bounds::any(inst.type);
    }
}

Bounds wrapped(Type type, const Bounds& a) {
    const Bounds all = Bounds::any(type);
    const double turns = std::floor((a.low - all.low) / word_values) * word_values;
    // A product that large has lost its low bits.
    return magnitude(a) < 0x1p52 && a.high - turns <= all.high
               ? Bounds{a.low - turns, a.high - turns}
               : all;
}

Bounds masked(Type type, const Bounds& a, const Bounds& mask) {
    const uint32_t step = 0 - static_cast<uint32_t>(static_cast<int64_t>(mask.low));
    if (mask.is_one_value() && std::has_single_bit(step)) {
        return through(a, [&](double x) { return std::floor(x / step) * step; });
    }
    if (a.low < 0 && mask.low < 0) {
        return Bounds::any(type);
    }
    return {0, std::min(a.low < 0 ? HUGE_VAL : a.high, mask.low < 0 ? HUGE_VAL : mask.high)};
}

Bounds integer_bounds(Op op, Type type, const Bounds& a, const Bounds& b) {
    const Bounds all = Bounds::any(type);
    const bool are_natural = a.low >= 0 && b.low >= 0;
    const bool is_a_shift = b.low >= 0 && b.high < 32;
    const auto quotient = [](double x, double y) { return std::trunc(x / y); };
    switch (op) {
    case Op::Add: return {a.low + b.low, a.high + b.high};
    case Op::Sub: return {a.low - b.high, a.high - b.low};
    case Op::Mul: return at_corners(a, b, [](double x, double y) { return x * y; });
    case Op::Div: return b.may_be(0) ? all : at_corners(a, b, quotient);
    case Op::Rem:
        if (b.may_be(0)) {
            return all;
        }
        if (b.is_one_value() && at_corners(a, b, quotient).is_one_value()) {
            return through(a, [&](double x) { return std::fmod(x, b.low); });
        }
        return {std::clamp(a.low, 1 - magnitude(b), 0.0),
                std::clamp(a.high, 0.0, magnitude(b) - 1)};
    case Op::And: return a.is_one_value() ? masked(type, b, a) : masked(type, a, b);
    case Op::Or:
        return are_natural ? Bounds{std::max(a.low, b.low), std::min(a.high + b.high, all.high)}
                           : all;
    case Op::Xor:
        return are_natural ? Bounds{std::max({a.low - b.high, b.low - a.high, 0.0}),
                                    std::min(a.high + b.high, all.high)}
                           : all;
    case Op::Not: return {all.low + all.high - a.high, all.low + all.high - a.low};
    case Op::Shl:
        return is_a_shift ? at_corners(a, b, [](double x, double y) { return x * std::exp2(y); })
                          : all;
    case Op::Shr:
        return is_a_shift
                   ? at_corners(a, b,
                                [](double x, double y) { return std::floor(x / std::exp2(y)); })
                   : all;
    default: return all;
    }
}

Bounds compared(Op op, const Bounds& a, const Bounds& b) {
    const auto outcome = [](bool may_fail, bool may_hold) {
        return Bounds{may_fail ? 0.0 : 1.0, may_hold ? 1.0 : 0.0};
    };
    const bool may_be_nan = a.may_be_nan || b.may_be_nan;
    const bool may_be_equal = a.low <= b.high && b.low <= a.high;
    const bool may_differ = !a.is_one_value() || a != b;
    switch (op) {
    case Op::Eq: return outcome(may_differ, may_be_equal);
    case Op::Ne: return outcome(may_be_equal, may_differ);
    case Op::Lt: return outcome(may_be_nan || a.high >= b.low, a.low < b.high);
    default: return outcome(may_be_nan || a.high > b.low, a.low <= b.high);
    }
}

Bounds converted(Type to, Type from, const Bounds& a) {
    if (to == Type::Bool) {
        return compared(Op::Ne, a, {});
    }
    if (to == Type::F32) {
        return as_floats(a);
    }
    if (from != Type::F32) {
        return wrapped(to, a);
    }
    const Bounds all = Bounds::any(to);
    const Bounds whole =
        stepped(a, [&](double x) { return std::clamp(std::trunc(x), all.low, all.high); });
    return {whole.low, whole.high};
}

uint32_t bits_in(Type type, const Bounds& a) {
    return type == Type::F32 ? std::bit_cast<uint32_t>(static_cast<float>(a.low))
                             : static_cast<uint32_t>(static_cast<int64_t>(a.low));
}

} // namespace

Bounds Bounds::any(Type type) {
    switch (type) {
    case Type::Bool: return {0, 1};
    case Type::I32: return {INT32_MIN, INT32_MAX};
    case Type::U32: return {0, UINT32_MAX};
    default: return {-HUGE_VAL, HUGE_VAL, true};
    }
}

Bounds Bounds::of_bits(Type type, uint32_t bits) {
    const double value = type == Type::F32   ? double{std::bit_cast<float>(bits)}
                         : type == Type::I32 ? static_cast<double>(static_cast<int32_t>(bits))
                                             : static_cast<double>(bits);
    if (type == Type::F32 && !std::isnan(value)) {
        return as_floats({value, value});
    }
    return std::isnan(value) ? any(type) : Bounds{value, value};
}

Bounds Bounds::joined(const Bounds& other) const {
    return {std::min(low, other.low), std::max(high, other.high), may_be_nan || other.may_be_nan};
}

Bounds bounds_of(const Inst& inst, Type operand, const Bounds& a, const Bounds& b) {
    const bool is_float = operand == Type::F32;
    const auto in_type = [&](const Bounds& exact) {
        return is_float ? exact : wrapped(operand, exact);
    };
    if (!is_float && inst.type != Type::F32 && a.is_one_value() && b.is_one_value() &&
        !((inst.op == Op::Div || inst.op == Op::Rem) && b.low == 0)) {
        return Bounds::of_bits(inst.type,
                               evaluate(inst, operand, {bits_in(operand, a), bits_in(operand, b)}));
    }
    switch (inst.op) {
    case Op::Neg: return in_type({-a.high, -a.low, a.may_be_nan});
    case Op::Abs: return in_type(absolute(a));
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Eq:
    case Op::Ne:
    case Op::Lt:
    case Op::Le: return compared(inst.op, a, b);
    case Op::Convert: return converted(inst.type, operand, a);
    case Op::Bitcast:
        if (!is_float && inst.type != Type::F32) {
            return wrapped(inst.type, a);
        }
        // Zero has two signs.
        return a.is_one_value() && (!is_float || a.low != 0)
                   ? Bounds::of_bits(inst.type, bits_in(operand, a))
                   : Bounds::any(inst.type);
    case Op::UnpackUnorm8: return {0, 1};
    case Op::HalfToFloat: return Bounds::any(inst.type);
    default: break;
    }
    return is_float ? float_bounds(inst, a, b)
                    : wrapped(operand, integer_bounds(inst.op, operand, a, b));
}

} // namespace pxw::ir
