#include "glsl/harness.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace pxw::glsl::testing {
namespace {

/// A few roundings of a float, relative to results above 1.
constexpr double tolerance = 4e-6;

Vec4 random_vector(std::mt19937& random, double low, double high) {
    Vec4 v;
    for (float& x : v) {
        x = static_cast<float>(low + (high - low) * (random() / 0x1p32));
    }
    return v;
}

void expect_close(double actual, double expected) {
    EXPECT_NEAR(actual, expected, tolerance * std::max(1.0, std::abs(expected)));
}

struct FloatCase {
    const char* glsl;
    double (*expected)(double a, double b, double c);
    double low = -3;
    double high = 3;
};

#define FORMULA(result)                                                                            \
    [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return result; }

double smooth(double t) { return t < 0 ? 0 : t > 1 ? 1 : 3 * t * t - 2 * t * t * t; }

const FloatCase float_cases[] = {
    {"radians(a)", FORMULA(a* std::numbers::pi / 180)},
    {"degrees(a)", FORMULA(a * 180 / std::numbers::pi)},
    {"sin(a)", FORMULA(std::sin(a))},
    {"cos(a)", FORMULA(std::cos(a))},
    {"tan(a)", FORMULA(std::tan(a))},
    {"asin(a)", FORMULA(std::asin(a)), -1, 1},
    {"acos(a)", FORMULA(std::acos(a)), -1, 1},
    {"atan(a)", FORMULA(std::atan(a))},
    {"atan(a, b)", FORMULA(std::atan2(a, b))},
    {"sinh(a)", FORMULA(std::sinh(a))},
    {"cosh(a)", FORMULA(std::cosh(a))},
    {"tanh(a)", FORMULA(std::tanh(a))},
    {"tanh(a)", FORMULA(std::tanh(a)), -500, 500},
    {"asinh(a)", FORMULA(std::asinh(a)), -500, 500},
    {"acosh(a)", FORMULA(std::acosh(a)), 1, 9},
    {"atanh(a)", FORMULA(std::atanh(a)), -1, 1},
    {"pow(a, b)", FORMULA(std::pow(a, b)), 0, 3},
    {"pow(a, vec4(0.5))", FORMULA(std::pow(a, 0.5)), 0, 3},
    {"pow(a, vec4(1))", FORMULA(a)},
    {"pow(a, vec4(2))", FORMULA(std::pow(a, 2))},
    {"pow(a, vec4(3))", FORMULA(std::pow(a, 3))},
    {"pow(a, vec4(4))", FORMULA(std::pow(a, 4))},
    {"exp(a)", FORMULA(std::exp(a))},
    {"exp2(a)", FORMULA(std::exp2(a))},
    {"log(a)", FORMULA(std::log(a)), 0, 9},
    {"log2(a)", FORMULA(std::log2(a)), 0, 9},
    {"sqrt(a)", FORMULA(std::sqrt(a)), 0, 9},
    {"inversesqrt(a)", FORMULA(1 / std::sqrt(a)), 0, 9},
    {"abs(a)", FORMULA(std::abs(a))},
    {"sign(trunc(a))", FORMULA((a >= 1) - (a <= -1))},
    {"floor(a)", FORMULA(std::floor(a))},
    {"ceil(a)", FORMULA(std::ceil(a))},
    {"round(a)", FORMULA(std::round(a))},
    {"roundEven(a)", FORMULA(std::nearbyint(a))},
    {"fract(a)", FORMULA(a - std::floor(a))},
    {"mod(a, b)", FORMULA(a - b * std::floor(a / b))},
    {"mod(a, 0.75)", FORMULA(a - 0.75 * std::floor(a / 0.75))},
    {"mod(a, 0.25)", FORMULA(a - 0.25 * std::floor(a / 0.25))},
    {"modf(a, b)", FORMULA(std::modf(a, &b))},
    {"(modf(a, b), b)", FORMULA(std::trunc(a))},
    {"min(a, b)", FORMULA(std::min(a, b))},
    {"max(a, 0.5)", FORMULA(std::max(a, 0.5))},
    {"clamp(a, b, b + 1.0)", FORMULA(std::clamp(a, b, b + 1))},
    {"mix(a, b, c)", FORMULA(a*(1 - c) + b * c)},
    {"mix(a, b, lessThan(c, a))", FORMULA(c < a ? b : a)},
    {"step(floor(a), floor(b))", FORMULA(std::floor(b) >= std::floor(a))},
    {"smoothstep(b, b + 2.0, a)", FORMULA(smooth((a - b) / 2))},
    {"fma(a, b, c)", FORMULA(a* b + c)},
    {"frexp(a, e)", FORMULA(std::scalbn(a, -std::ilogb(a) - 1))},
    {"(frexp(a, e), e)", FORMULA(std::ilogb(a) + 1)},
    {"ldexp(a, ivec4(b))", FORMULA(std::ldexp(a, static_cast<int>(b))), -100, 100},
    {"lessThanEqual(floor(a), floor(b))", FORMULA(std::floor(a) <= std::floor(b))},
    {"greaterThan(floor(a), floor(b))", FORMULA(std::floor(a) > std::floor(b))},
    {"greaterThanEqual(floor(a), floor(b))", FORMULA(std::floor(a) >= std::floor(b))},
    {"equal(floor(a), floor(b))", FORMULA(std::floor(a) == std::floor(b))},
    {"not(notEqual(floor(a), floor(b)))", FORMULA(std::floor(a) == std::floor(b))},
    {"matrixCompMult(mat2(a), mat2(b))", FORMULA(a* b)},
};

TEST(Builtins, FloatFunctionsMatchDoubles) {
    std::mt19937 random(1);
    for (const FloatCase& test : float_cases) {
        SCOPED_TRACE(test.glsl);
        const Node node = with_body(fmt::format("ivec4 e; return vec4({});", test.glsl));
        for (int trial = 0; trial < 25; ++trial) {
            const Vec4 a = random_vector(random, test.low, test.high);
            const Vec4 b = random_vector(random, test.low, test.high);
            const Vec4 c = random_vector(random, test.low, test.high);
            const Vec4 result = node.run({a, b, c});
            for (size_t i = 0; i < 4; ++i) {
                expect_close(result[i], test.expected(a[i], b[i], c[i]));
            }
        }
    }
}

Vec4 value_of(const std::string& expression, Vec4 a, Vec4 b = {}, Vec4 c = {}) {
    return with_body("return vec4(" + expression + ");").run({a, b, c});
}

TEST(Builtins, EdgeCases) {
    EXPECT_EQ(value_of("round(a)", {0.5F, -2.5F, 0.49999997F, 8388609}), (Vec4{1, -3, 0, 8388609}));
    EXPECT_EQ(value_of("roundEven(a)", {0.5F, -2.5F, 1.5F, 3}), (Vec4{0, -2, 2, 3}));
    EXPECT_EQ(value_of("mod(a, 7.0)", {21, -14, 7e6F, -1e-10F}), (Vec4{0, 0, 0, 0}));
    EXPECT_EQ(value_of("pow(a, b)", {0, 1, 0, 2}, {2.2F, 9, 1, 0}), (Vec4{0, 1, 0, 1}));
    EXPECT_EQ(value_of("isnan(a)", {NAN, INFINITY, -NAN, 3e38F}), (Vec4{1, 0, 1, 0}));
    EXPECT_EQ(value_of("isinf(a)", {NAN, INFINITY, -INFINITY, 3e38F}), (Vec4{0, 1, 1, 0}));
    EXPECT_EQ(value_of("ldexp(a, ivec4(200, -200, 0, 1))", {0x1p-100F, 0x1p100F, 3, 0}),
              (Vec4{0x1p100F, 0x1p-100F, 3, 0}));
    EXPECT_EQ(
        value_of("any(bvec4(a)), all(bvec4(a)), any(bvec2(a)), all(bvec2(a.zw))", {0, 0, 1, 1}),
        (Vec4{1, 0, 0, 1}));
}

void expect_close(Vec4 actual, std::array<double, 4> expected) {
    for (size_t i = 0; i < 4; ++i) {
        expect_close(actual[i], expected[i]);
    }
}

TEST(Builtins, Geometry) {
    const Vec4 a = {1, 2, 2, 4};
    const Vec4 b = {3, -1, 8, 4};
    expect_close(value_of("length(a), distance(a, b), dot(a, b), length(b.y)", a, b),
                 {5, 7, 33, 1});
    expect_close(value_of("normalize(a)", a), {0.2, 0.4, 0.4, 0.8});
    expect_close(value_of("cross(a.xyz, b.xyz), 0", a, b), {18, -2, -7, 0});
    expect_close(value_of("faceforward(a.xy, a.xy, b.xy), faceforward(a.xy, a.yw, b.yy)", a, b),
                 {-1, -2, 1, 2});
    const Vec4 ray = {0.6F, -0.8F, 0, 0};
    const Vec4 up = {0, 1, 0, 0};
    expect_close(value_of("reflect(a, b)", ray, up), {0.6, 0.8, 0, 0});
    // By Snell's law the sine is scaled by the ratio; past 1 no ray gets through.
    expect_close(value_of("refract(a, b, 0.5)", ray, up), {0.3, -std::sqrt(1 - 0.09), 0, 0});
    expect_close(value_of("refract(a, b, 2.0)", ray, up), {0, 0, 0, 0});
}

double entry(int matrix, int column, int row) {
    return (matrix * 5 + column * column * 3 + row * (7 + column)) % 11 - 4 +
           (column == row ? 9 : 0);
}

std::string uniform_matrix(int matrix, int columns, int rows) {
    std::string numbers;
    for (int i = 0; i < columns * rows; ++i) {
        numbers += fmt::format("{}{}", i == 0 ? "" : ",", entry(matrix, i / rows, i % rows));
    }
    return fmt::format("uniform mat{0}x{1} m{2} = mat{0}x{1}({3});", columns, rows, matrix,
                       numbers);
}

/// Picks the element by its first input.
double element(const Node& node, int column, int row) {
    return node.run({{static_cast<float>(column), static_cast<float>(row), 0, 0}})[0];
}

TEST(Builtins, ProductsOfEveryShape) {
    for (int shape = 0; shape < 27; ++shape) {
        const int rows = 2 + shape % 3;
        const int inner = 2 + shape / 3 % 3;
        const int columns = 2 + shape / 9;
        const Node node = with_body(
            R"(int x = int(a.x), y = int(a.y);
               return vec4((m0 * m1)[x][y], (m0 * m1[x])[y], (transpose(m0)[y] * m1)[x],
                           outerProduct(m0[0], transpose(m1)[1])[x][y]);)",
            uniform_matrix(0, inner, rows) + uniform_matrix(1, columns, inner));
        for (int column = 0; column < columns; ++column) {
            for (int row = 0; row < rows; ++row) {
                double sum = 0;
                for (int k = 0; k < inner; ++k) {
                    sum += entry(0, k, row) * entry(1, column, k);
                }
                expect_close(
                    node.run({{static_cast<float>(column), static_cast<float>(row), 0, 0}}),
                    {sum, sum, sum, entry(0, 0, row) * entry(1, column, 1)});
            }
        }
    }
}

double determinant_by_permutations(int size) {
    std::array order = {0, 1, 2, 3};
    double sum = 0;
    do {
        double term = 1;
        for (int i = 0; i < size; ++i) {
            const auto swaps = std::count_if(order.begin(), order.begin() + i,
                                             [&](int earlier) { return earlier > order[i]; });
            term *= entry(0, i, order[i]) * (swaps % 2 == 0 ? 1 : -1);
        }
        sum += term;
    } while (std::next_permutation(order.begin(), order.begin() + size));
    return sum;
}

TEST(Builtins, DeterminantAndInverse) {
    for (int size = 2; size <= 4; ++size) {
        const std::string matrix = uniform_matrix(0, size, size);
        EXPECT_EQ(with_body("return vec4(determinant(m0));", matrix).run()[0],
                  determinant_by_permutations(size));
        const Node inverse = with_body("return vec4(inverse(m0)[int(a.x)][int(a.y)]);", matrix);
        for (int i = 0; i < size * size; ++i) {
            double sum = 0;
            for (int k = 0; k < size; ++k) {
                sum += entry(0, k, i % size) * element(inverse, i / size, k);
            }
            expect_close(sum, i / size == i % size ? 1 : 0);
        }
    }
}

struct BitCase {
    const char* glsl; ///< Of x and y, or of i and j, which are the same bits with a sign.
    int64_t (*expected)(uint32_t x, uint32_t y, int32_t i, int32_t j);
};

#define BITS(result)                                                                               \
    []([[maybe_unused]] uint32_t x, [[maybe_unused]] uint32_t y, [[maybe_unused]] int32_t i,       \
       [[maybe_unused]] int32_t j) -> int64_t { return result; }

uint32_t reversed(uint32_t x) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; ++bit) {
        result |= ((x >> bit) & 1U) << (31 - bit);
    }
    return result;
}

uint64_t low_bits(uint32_t count) { return (uint64_t{1} << count) - 1; }

const BitCase bit_cases[] = {
    {"bitCount(i)", BITS(std::popcount(x))},
    {"findLSB(x)", BITS(x == 0 ? -1 : std::countr_zero(x))},
    {"findMSB(x)", BITS(31 - std::countl_zero(x))},
    {"findMSB(i)", BITS(31 - (i < 0 ? std::countl_one(x) : std::countl_zero(x)))},
    {"bitfieldReverse(i)", BITS(reversed(x))},
    {"bitfieldExtract(x, 0, int(y.x % 33u))", BITS(x& low_bits(y % 33))},
    {"bitfieldExtract(x, 5, 9)", BITS(x / 32 % 512)},
    {"bitfieldExtract(i, 5, 8)", BITS(static_cast<int8_t>(x / 32))},
    {"bitfieldInsert(i, j, 8, 4)", BITS((x & 0xFFFFF0FFU) + y % 16 * 256)},
    {"bitfieldInsert(x, ~x, 0, int(y.x % 33u))", BITS(x ^ low_bits(y % 33))},
    {"uaddCarry(x, y, u)", BITS(x + y)},
    {"(uaddCarry(x, y, u), u)", BITS((int64_t{x} + y) >> 32)},
    {"usubBorrow(x, y, u)", BITS(x - y)},
    {"(usubBorrow(x, y, u), u)", BITS(x < y)},
    {"(umulExtended(x, y, u, x), u)", BITS(uint64_t{x} * y >> 32)},
    {"(umulExtended(x, y, x, u), u)", BITS(x* y)},
    {"(imulExtended(i, j, i, j), i)", BITS(int64_t{i} * j >> 32)},
    {"sign(i)", BITS((i > 0) - (i < 0))},
    {"abs(i)", BITS(std::abs(int64_t{i}))},
    {"min(x, y)", BITS(std::min(x, y))},
    {"clamp(i, -5, 1000)", BITS(std::clamp(i, -5, 1000))},
    {"mix(i, j, lessThan(x, y))", BITS(x < y ? j : i)},
};

TEST(Builtins, IntegerFunctions) {
    std::mt19937 random(2);
    std::vector<uint32_t> words = {0, 1, 32, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    for (int shift = 0; shift < 12; ++shift) {
        words.push_back(static_cast<uint32_t>(random()) >> shift);
    }
    for (const BitCase& test : bit_cases) {
        const Node node =
            with_body(fmt::format("uvec4 x = floatBitsToUint(a), y = floatBitsToUint(b), u;"
                                  "ivec4 i = floatBitsToInt(a), j = floatBitsToInt(b);"
                                  "return uintBitsToFloat(uvec4({}));",
                                  test.glsl));
        for (const uint32_t x : words) {
            for (const uint32_t y : words) {
                const auto expected = static_cast<uint32_t>(
                    test.expected(x, y, static_cast<int32_t>(x), static_cast<int32_t>(y)));
                ASSERT_EQ(node.run_bits({{0, 0, x, 0}, {y, 0, y, 0}})[0][2], expected)
                    << test.glsl << " of " << x << " and " << y;
            }
        }
    }
}

TEST(Builtins, Packing) {
    const auto packed = [](const std::string& call, Vec4 a) {
        return std::bit_cast<uint32_t>(value_of("intBitsToFloat(int(" + call + "))", a)[0]);
    };
    EXPECT_EQ(packed("packUnorm4x8(a)", {2, 0.2F, -1, 0.25F}), 0x400033FFU);
    EXPECT_EQ(packed("packSnorm4x8(a)", {2, -2, -0.25F, 0.25F}), 0x20E0817FU);
    EXPECT_EQ(packed("packUnorm2x16(a.xy)", {1, 0.2F}), 0x3333FFFFU);
    EXPECT_EQ(packed("packSnorm2x16(a.xy)", {-1, 0.25F}), 0x20008001U);
    EXPECT_EQ(packed("packHalf2x16(a.xy)", {-2, 1}), 0x3C00C000U);

    const auto unpacked = [](const std::string& name, uint32_t word) {
        const std::string rest = name.ends_with("16") ? ", 0, 0" : "";
        return value_of(name + "(floatBitsToUint(a.x))" + rest, {std::bit_cast<float>(word)});
    };
    expect_close(unpacked("unpackUnorm4x8", 0x400033FFU), {1, 0.2, 0, 64.0 / 255});
    expect_close(unpacked("unpackSnorm4x8", 0x20E0807FU), {1, -1, -32.0 / 127, 32.0 / 127});
    expect_close(unpacked("unpackUnorm2x16", 0x3333FFFFU), {1, 0.2, 0, 0});
    expect_close(unpacked("unpackSnorm2x16", 0x20008000U), {-1, 8192.0 / 32767, 0, 0});
    expect_close(unpacked("unpackHalf2x16", 0x3C00C000U), {-2, 1, 0, 0});
}

} // namespace
} // namespace pxw::glsl::testing
