// Each arithmetic operation, against C++ and float64.

#include "backends/operation_check.h"

#include <numbers>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr float infinity = HUGE_VALF;
constexpr double pi = std::numbers::pi;

template <typename T> void check_integers(backend::Device& device, Type type) {
    const auto each = [&](Op op, size_t arity, const Cases& cases, auto expect) {
        check(device, type, operation(op, arity), cases, exactly([=](uint32_t a, uint32_t b) {
                  return static_cast<uint32_t>(expect(static_cast<T>(a), static_cast<T>(b)));
              }));
    };
    const Cases all = pairs_of(integers(), integers());
    each(Op::Add, 2, all, std::plus<uint32_t>());
    each(Op::Sub, 2, all, std::minus<uint32_t>());
    each(Op::Mul, 2, all, std::multiplies<uint32_t>());
    each(Op::And, 2, all, std::bit_and<>());
    each(Op::Or, 2, all, std::bit_or<>());
    each(Op::Xor, 2, all, std::bit_xor<>());
    each(Op::Eq, 2, all, std::equal_to<>());
    each(Op::Ne, 2, all, std::not_equal_to<>());
    each(Op::Lt, 2, all, std::less<>());
    each(Op::Le, 2, all, std::less_equal<>());
    each(Op::Min, 2, all, [](T a, T b) { return std::min(a, b); });
    each(Op::Max, 2, all, [](T a, T b) { return std::max(a, b); });
    each(Op::Not, 1, all, [](T a, T) { return ~a; });
    each(Op::Neg, 1, all, [](int64_t a, T) { return -a; });
    each(Op::Abs, 1, all, [](int64_t a, T) { return std::abs(a); });

    const Cases shifts = pairs_of(integers(), {0, 1, 8, 31});
    each(Op::Shl, 2, shifts, [](uint32_t a, T b) { return a << b; });
    each(Op::Shr, 2, shifts, [](T a, T b) { return a >> b; });

    Cases defined = all;
    std::erase_if(defined, [](const Operands& in) {
        return in[1] == 0 || (in[0] == 0x80000000 && in[1] == 0xFFFFFFFF);
    });
    each(Op::Div, 2, defined, std::divides<>());
    each(Op::Rem, 2, defined, std::modulus<>());
    for (const Op op : {Op::Div, Op::Rem}) {
        const Build by_seven = [=](KernelBuilder& b, const auto& v) {
            return b.op(op, v[0], b.constant(type, 7));
        };
        check(device, type, by_seven, pairs_of(integers()), exactly([=](uint32_t a, uint32_t) {
                  return op == Op::Div ? static_cast<T>(a) / 7 : static_cast<T>(a) % 7;
              }));
    }
}

TEST_P(Backend, ComputesSignedIntegers) { check_integers<int32_t>(device(), Type::I32); }
TEST_P(Backend, ComputesUnsignedIntegers) { check_integers<uint32_t>(device(), Type::U32); }

TEST_P(Backend, ComputesBooleans) {
    const Cases cases = pairs_of({0, 1}, {0, 1});
    check(device(), Type::Bool, operation(Op::And, 2), cases, exactly(std::bit_and<>()));
    check(device(), Type::Bool, operation(Op::Or, 2), cases, exactly(std::bit_or<>()));
    check(device(), Type::Bool, operation(Op::Xor, 2), cases, exactly(std::bit_xor<>()));
    check(device(), Type::Bool, operation(Op::Eq, 2), cases, exactly(std::equal_to<>()));
    check(device(), Type::Bool, operation(Op::Ne, 2), cases, exactly(std::not_equal_to<>()));
    check(device(), Type::Bool, operation(Op::Not, 1), cases,
          exactly([](uint32_t a, uint32_t) { return 1 - a; }));
    check(device(), Type::Bool, conversion(Type::F32), cases,
          exactly([](uint32_t a, uint32_t) { return bits(a); }));
}

TEST_P(Backend, GivesSomeValueWhereTheResultIsUndefined) {
    // Some value is either below 5 or not.
    const auto is_a_value = [](const Build& build) -> Build {
        return [=](KernelBuilder& b, const auto& v) {
            const Value result = b.bitcast(Type::U32, build(b, v));
            return b.op(Op::Xor, b.op(Op::Lt, result, b.u32(5)), b.op(Op::Le, b.u32(5), result));
        };
    };
    const Judge holds = exactly([](uint32_t, uint32_t) { return 1; });
    const Cases cases = pairs_of({0x80000000, 9, 0}, {0, 0xFFFFFFFF, 32, 1000});
    for (const Type type : {Type::I32, Type::U32}) {
        for (const Op op : {Op::Div, Op::Rem, Op::Shl, Op::Shr}) {
            check(device(), type, is_a_value(operation(op, 2)), cases, holds);
        }
        check(device(), Type::F32, is_a_value(conversion(type)),
              pairs_of(floats({NAN, infinity, -infinity, 1e20, -7})), holds);
    }
}

TEST_P(Backend, ComputesFloats) {
    const auto some = floats({0, 1, -1, 0.1, -0.75, 3, 255, -1e10, 1e-10, 7.25});
    const auto each = [&](Op op, size_t arity, double relative, const auto& expect) {
        check(device(), Type::F32, operation(op, arity), pairs_of(some, some),
              within(relative, 0, expect));
    };
    each(Op::Add, 2, 6e-8, std::plus<>());
    each(Op::Sub, 2, 6e-8, std::minus<>());
    each(Op::Mul, 2, 6e-8, std::multiplies<>());
    each(Op::Min, 2, 0, [](double a, double b) { return std::min(a, b); });
    each(Op::Max, 2, 0, [](double a, double b) { return std::max(a, b); });
    each(Op::Neg, 1, 0, [](double a, double) { return -a; });
    each(Op::Abs, 1, 0, [](double a, double) { return std::abs(a); });
    check(device(), Type::F32, operation(Op::Div, 2), pairs_of(some, spread(-9, 9, 50)),
          within(3e-7, 0, std::divides<>()));
}

TEST_P(Backend, RoundsFloats) {
    const Cases cases = pairs_of(floats({0, 0.49999997, 0.5, 1, 1.5, 2.5, 2.75, -0.25, -0.5, -1,
                                         -1.5, -2.5, 8388607.5, -8388607.5, 8388609, 1e20, -3e9}));
    const auto each = [&](Op op, double (*expect)(double)) {
        check(device(), Type::F32, operation(op, 1), cases,
              within(0, 0, [=](double a, double) { return expect(a); }));
    };
    each(Op::Floor, std::floor);
    each(Op::Ceil, std::ceil);
    each(Op::Trunc, std::trunc);
    each(Op::RoundEven, std::nearbyint);
}

TEST_P(Backend, ComparesSelectsAndSaturatesWithNaN) {
    const auto some = floats({0, -0.0, 0.25, 1, 1.5, -2, infinity, -infinity, NAN});
    const Cases cases = pairs_of(some, some);
    const auto each = [&](Op op, auto expect) {
        check(device(), Type::F32, operation(op, 2), cases,
              exactly([=](uint32_t a, uint32_t b) { return expect(real(a), real(b)); }));
    };
    each(Op::Eq, std::equal_to<>());
    each(Op::Ne, std::not_equal_to<>());
    each(Op::Lt, std::less<>());
    each(Op::Le, std::less_equal<>());
    check(device(), Type::F32, operation(Op::Saturate, 1), cases,
          within(0, 0, [](double a, double) { return a > 0 ? std::min(a, 1.0) : 0.0; }));
    const Build choose = [](KernelBuilder& b, const auto& v) {
        return b.select(b.op(Op::Lt, v[0], v[1]), b.f32(3), b.f32(-4));
    };
    check(device(), Type::F32, choose, cases,
          within(0, 0, [](double a, double b) { return a < b ? 3 : -4; }));
}

TEST_P(Backend, Converts) {
    const Cases words = pairs_of(integers());
    check(device(), Type::I32, conversion(Type::F32), words,
          exactly([](int32_t a, uint32_t) { return bits(a); }));
    check(device(), Type::U32, conversion(Type::F32), words,
          exactly([](uint32_t a, uint32_t) { return bits(a); }));
    check(device(), Type::I32, conversion(Type::U32), words,
          exactly([](uint32_t a, uint32_t) { return a; }));
    check(device(), Type::I32, conversion(Type::Bool), words,
          exactly([](uint32_t a, uint32_t) { return a != 0; }));
    const Judge truncates =
        exactly([](uint32_t a, uint32_t) { return static_cast<int64_t>(real(a)); });
    const Cases reals = pairs_of(floats({0, -0.0, 0.99, -0.99, 2.5, -2.5, 2e9, -2147483648.0}));
    check(device(), Type::F32, conversion(Type::I32), reals, truncates);
    check(device(), Type::F32, conversion(Type::U32),
          pairs_of(floats({0, 0.99, 2.5, 2147483648.0, 4e9})), truncates);
    check(device(), Type::F32, conversion(Type::Bool), reals,
          exactly([](uint32_t a, uint32_t) { return real(a) != 0; }));
    const Build doubled_bits = [](KernelBuilder& b, const auto& v) {
        return b.op(Op::Shr, b.bitcast(Type::U32, b.add(v[0], v[0])), b.u32(1));
    };
    check(device(), Type::F32, doubled_bits, pairs_of(floats({1, -2.5, 2e9})),
          exactly([](uint32_t a, uint32_t) { return bits(2 * real(a)) >> 1U; }));
}

double half_value(uint32_t half) {
    const int exponent = static_cast<int>(half >> 10U & 31U);
    const double fraction = (half & 1023U) / 1024.0;
    const double size = exponent == 0    ? std::ldexp(fraction, -14)
                        : exponent != 31 ? std::ldexp(1 + fraction, exponent - 15)
                        : fraction == 0  ? infinity
                                         : NAN;
    return (half & 0x8000U) != 0 ? -size : size;
}

TEST_P(Backend, ConvertsHalves) {
    // A GPU may flush the halves below 0x400 to zero, and may round either way.
    const bool is_exact = device().traits().runs_on_host;
    Cases halves = {{0, 0}, {0x7C00, 0}, {0xFC00, 0}, {0x7E00, 0}};
    Cases reals = {{0, 0}, {bits(infinity), 0x7C00}, {bits(-65504), 0xFBFF}};
    for (uint32_t size = is_exact ? 1 : 0x400; size < 0x7BFF; size += 13) {
        const uint32_t half = size | (size & 2U) << 14U;
        halves.push_back({half | 0xABCD0000, 0});
        reals.push_back({bits(half_value(half)), half});
        if (is_exact) {
            const uint32_t tie = bits((half_value(half) + half_value(half + 1)) / 2);
            reals.insert(reals.end(),
                         {{tie - 1, half}, {tie, half + half % 2}, {tie + 1, half + 1}});
        }
    }
    if (is_exact) {
        reals.insert(
            reals.end(),
            {{bits(65519), 0x7BFF}, {bits(65520), 0x7C00}, {bits(1e-9), 0}, {bits(NAN), 0x7E00}});
    }
    for (Operands& in : halves) {
        in[1] = bits(half_value(in[0]));
    }
    check(device(), Type::U32, operation(Op::HalfToFloat, 1), halves,
          within(0, 0, [](double, double expected) { return expected; }));
    check(device(), Type::F32, operation(Op::FloatToHalf, 1), reals,
          exactly([](uint32_t, uint32_t expected) { return expected; }));
}

TEST_P(Backend, UnpacksAndPacksBytes) {
    const auto unpack = [](KernelBuilder& b, Value word, uint32_t byte) {
        return b.emit(Op::UnpackUnorm8, Type::F32, byte, word);
    };
    for (uint32_t byte = 0; byte < 4; ++byte) {
        Cases cases;
        for (uint32_t level = 0; level < 256; ++level) {
            cases.push_back(
                {std::rotl(level | 0x5AC3F100, static_cast<int>(8 * byte)), bits(level)});
        }
        const Build build = [=](KernelBuilder& b, const auto& v) { return unpack(b, v[0], byte); };
        check(device(), Type::U32, build, cases,
              within(1.5e-7, 0, [](double, double level) { return level / 255; }));
        check(device(), Type::U32, build, {cases.back()},
              exactly([](uint32_t, uint32_t) { return bits(1); }));
    }

    Cases colours;
    const auto channel = [](uint32_t level, double off) {
        return bits(std::clamp((level % 256 + off) / 255, 0.0, 1.0));
    };
    for (uint32_t i = 0; i < 256; ++i) {
        colours.push_back(
            {channel(i, 0), channel(i + 50, 0.49), channel(i + 99, -0.49), channel(i + 200, 0.2)});
    }
    const Build pack = [](KernelBuilder& b, const auto& v) {
        return b.op(Op::PackUnorm8, v[0], v[1], v[2], v[3]);
    };
    check(device(), Type::F32, pack, colours, exactly([](uint32_t red, uint32_t) {
              const auto i = static_cast<uint32_t>(std::lround(real(red) * 255));
              return i | (i + 50) % 256 << 8U | (i + 99) % 256 << 16U | (i + 200) % 256 << 24U;
          }));

    const Build shuffle = [=](KernelBuilder& b, const auto& v) {
        return b.op(Op::PackUnorm8, unpack(b, v[0], 2), b.sub(b.f32(1), unpack(b, v[0], 1)),
                    b.f32(0.2F), unpack(b, v[0], 3));
    };
    check(device(), Type::U32, shuffle, pairs_of(integers()), exactly([](uint32_t a, uint32_t) {
              return (a >> 16U & 255U) | (~a & 0xFF00U) | 51U << 16U | (a & 0xFF000000);
          }));
}

TEST_P(Backend, ApproximatesFunctions) {
    // For a GPU, these are the bounds of Vulkan's "Precision and Operation of SPIR-V Instructions".
    const bool on_host = device().traits().runs_on_host;
    const auto each = [&](Op op, const std::vector<uint32_t>& inputs, double relative,
                          double absolute, double (*expect)(double)) {
        check(device(), Type::F32, operation(op, 1), pairs_of(inputs),
              within(relative, absolute, [=](double a, double) { return expect(a); }));
    };
    constexpr double ulp = 0x1p-23;
    constexpr double tight = 4e-7;
    each(Op::Sqrt, spread(0, 1000), on_host ? tight : 4.5 * ulp, 0, std::sqrt);
    each(Op::InverseSqrt, spread(1e-3, 9), on_host ? tight : 2 * ulp, 0,
         [](double a) { return 1 / std::sqrt(a); });
    each(Op::Exp2, spread(-20, 20), on_host ? tight : (3 + 2 * 20) * ulp, 0, std::exp2);
    for (const double high : {1e-20, 2.0, 1e20}) {
        each(Op::Log2, spread(0, high), on_host ? tight : 3 * ulp, on_host ? 0 : 0x1p-21,
             std::log2);
    }
    const double reach = on_host ? 2000 : pi;
    each(Op::Sin, spread(-reach, reach), 0, on_host ? tight : 0x1p-11, std::sin);
    each(Op::Cos, spread(-reach, reach), 0, on_host ? tight : 0x1p-11, std::cos);
    check(device(), Type::F32, operation(Op::Atan2, 2),
          pairs_of(spread(-5, 5, 41), spread(-5, 5, 43)),
          within(on_host ? tight : 4096 * ulp, 0, [](double y, double x) { return atan2(y, x); }));
}

TEST_P(HostBackend, FunctionsKeepTheirSpecialValues) {
    const auto each = [&](Op op, std::initializer_list<double> inputs, double (*expect)(double)) {
        check(device(), Type::F32, operation(op, 1), pairs_of(floats(inputs)),
              within(0, 0, [=](double a, double) { return real(bits(expect(a))); }));
    };
    each(Op::Exp2, {0, 1, -1, 10, -126, 127, 128, 1e9, -200, -1e9, infinity, -infinity, NAN},
         std::exp2);
    each(Op::Log2, {1, 2, 0.5, 0x1p-126, 0x1p127, 0, -0.0, -1, infinity, NAN}, std::log2);
    each(Op::Sin, {0, 1e-20, infinity, NAN}, std::sin);
    each(Op::Cos, {0, 1e-20, infinity, NAN}, std::cos);
    check(device(), Type::F32, operation(Op::Sin, 1), pairs_of(floats({1e7, -1e12, 1e30})),
          within(0, 1, [](double, double) { return 0; }));

    const auto ends = floats({0, -0.0, 1, -1, infinity, -infinity});
    check(device(), Type::F32, operation(Op::Atan2, 2), pairs_of(ends, ends),
          within(4e-7, 0, [](double y, double x) { return std::atan2(y, x); }));

    const Build power = [](KernelBuilder& b, const auto& v) {
        return b.op(Op::Exp2, b.mul(v[1], b.op(Op::Log2, v[0])));
    };
    check(device(), Type::F32, power, pairs_of(floats({0, 1}), floats({0.01, 0.45, 2.2, 100})),
          within(0, 0, [](double base, double) { return base; }));

    Cases twins;
    for (const uint32_t word : spread(-3, 3)) {
        twins.push_back({word, word});
    }
    check(device(), Type::F32, operation(Op::Div, 2), twins, within(0, 0, std::divides<>()));

    const Build from_white = [](KernelBuilder& b, const auto& v) {
        return b.sub(b.f32(1), b.emit(Op::UnpackUnorm8, Type::F32, 0, v[0]));
    };
    check(device(), Type::U32, from_white, pairs_of({255}),
          exactly([](uint32_t, uint32_t) { return 0; }));
}

} // namespace
} // namespace pxw::test
