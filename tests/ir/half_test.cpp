#include "ir/evaluate.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace pxw::test {
namespace {

using ir::Op;
using ir::Type;

constexpr uint32_t half_infinity = 0x7C00;
constexpr uint32_t half_sign = 0x8000;

float from_half(uint32_t half) {
    return std::bit_cast<float>(
        ir::evaluate({.op = Op::HalfToFloat, .type = Type::F32}, Type::U32, {half}));
}

uint32_t to_half(float value) {
    return ir::evaluate({.op = Op::FloatToHalf, .type = Type::U32}, Type::F32,
                        {std::bit_cast<uint32_t>(value)});
}

/// Every positive half in order, found by walking up from zero: the step is 2^-24 for the first
/// 2048, and doubles after each 1024 more. The last entry is where infinity stands.
std::vector<float> all_halves() {
    std::vector<float> values = {0};
    float step = 0x1p-24F;
    for (uint32_t half = 0; half < half_infinity; ++half) {
        step *= half >= 2048 && half % 1024 == 0 ? 2 : 1;
        values.push_back(values.back() + step);
    }
    return values;
}

TEST(Half, EveryValueConvertsBothWays) {
    const std::vector<float> values = all_halves();
    ASSERT_EQ(values[0x3C00], 1);
    ASSERT_EQ(values[0x7BFF], 65504);
    for (uint32_t half = 0; half < half_infinity; ++half) {
        ASSERT_EQ(from_half(half), values[half]);
        ASSERT_EQ(from_half(half | half_sign | 0xABCD0000), -values[half]);
        ASSERT_EQ(to_half(values[half]), half);
        ASSERT_EQ(to_half(-values[half]), half | half_sign);
    }
}

TEST(Half, RoundsToNearestAndTiesToEven) {
    const std::vector<float> values = all_halves();
    for (uint32_t half = 0; half < half_infinity; ++half) {
        const float tie = (values[half] + values[half + 1]) / 2;
        ASSERT_EQ(to_half(std::nextafter(tie, 0.0F)), half);
        ASSERT_EQ(to_half(tie), half + half % 2);
        ASSERT_EQ(to_half(std::nextafter(tie, HUGE_VALF)), half + 1);
    }
}

TEST(Half, KeepsInfinitiesAndNaN) {
    EXPECT_EQ(from_half(half_infinity), HUGE_VALF);
    EXPECT_EQ(to_half(-HUGE_VALF), half_infinity | half_sign);
    EXPECT_EQ(to_half(1e30F), half_infinity);
    EXPECT_TRUE(std::isnan(from_half(half_infinity + 1)));
    EXPECT_GT(to_half(NAN) & ~half_sign, half_infinity);
}

} // namespace
} // namespace pxw::test
