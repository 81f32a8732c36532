#include "backends/cpu/float_math.h"

#include <array>
#include <limits>
#include <numbers>

namespace pxw::backend::cpu {
namespace {

// Lowest power first.
/// 2^f for f in [0, 1].
constexpr std::array exp2_terms = {1.0F,         0.6931513F,   0.24016444F,
                                   0.055799913F, 0.009017031F, 0.00186713F};
/// log2(1 + t) / t for t in [-1/4, 1/2].
constexpr std::array log2_terms = {1.4426953F, -0.7213506F,  0.48084685F, -0.36033893F,
                                   0.2900976F, -0.25062817F, 0.2038797F,  -0.095882356F};
/// sin(r) / r and cos(r) in powers of r squared, for r up to a quarter turn.
constexpr std::array sin_terms = {1.0F, -0.16666658F, 0.008333045F, -0.00019807943F,
                                  2.6019497e-06F};
constexpr std::array cos_terms = {1.0F,           -0.5F,          0.041666638F,
                                  -0.0013888365F, 2.4759862e-05F, -2.6040163e-07F};
/// atan(a) / a in powers of a squared, for a in [0, 1].
constexpr std::array atan_terms = {1.0F,        -0.33332393F, 0.19974214F,  -0.14041328F,
                                   0.09968473F, -0.06020313F, 0.024734063F, -0.004822534F};

/// They sum to pi, and are short enough for their multiples to be exact (Cody and Waite).
constexpr std::array pi_pieces = {0x1.92p+1F, 0x1.fcp-11F, -0x1.58p-20F, 0x1.10b46p-29F};

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();
/// From here up, floats are whole numbers.
constexpr float first_whole = 0x1p23F;
/// Added to a small number of either sign, it leaves the nearest integer in the low bits.
constexpr float rounder = 0x1.8p23F;

/// The last arguments of AVX-512's intrinsics.
Reg every_lane() { return {"i16", "-1"}; }
Reg current_rounding() { return i32(4); }

} // namespace

Reg FloatMath::min(const Reg& a, const Reg& b) {
    return w_.set() == InstructionSet::Neon ? w_.intrinsic("minnum", {a, b})
                                            : w_.select(w_.compare("olt", a, b), a, b);
}

Reg FloatMath::max(const Reg& a, const Reg& b) {
    return w_.set() == InstructionSet::Neon ? w_.intrinsic("maxnum", {a, b})
                                            : w_.select(w_.compare("ogt", a, b), a, b);
}

Reg FloatMath::clamp_keeping_nan(const Reg& x, float low, float high) {
    const Reg raised = w_.select(w_.compare("ogt", f32(low), x), f32(low), x);
    return w_.select(w_.compare("olt", f32(high), raised), f32(high), raised);
}

Reg FloatMath::copy_sign(const Reg& magnitude, const Reg& sign) {
    return w_.intrinsic("copysign", {magnitude, sign});
}

Reg FloatMath::round_even(const Reg& x) {
    if (has_rounding()) {
        return w_.intrinsic("nearbyint", {x});
    }
    const Reg size = abs(x);
    const Reg rounded = sub(add(size, f32(first_whole)), f32(first_whole));
    return w_.select(w_.compare("olt", size, f32(first_whole)), copy_sign(rounded, x), x);
}

Reg FloatMath::floor(const Reg& x) {
    if (has_rounding()) {
        return w_.intrinsic("floor", {x});
    }
    const Reg nearest = round_even(x);
    return sub(nearest, w_.select(w_.compare("ogt", nearest, x), f32(1), f32(0)));
}

Reg FloatMath::ceil(const Reg& x) {
    return has_rounding() ? w_.intrinsic("ceil", {x})
                          : w_.unary("fneg", floor(w_.unary("fneg", x)));
}

Reg FloatMath::trunc(const Reg& x) {
    return has_rounding() ? w_.intrinsic("trunc", {x}) : copy_sign(floor(abs(x)), x);
}

Reg FloatMath::polynomial(const Reg& x, std::span<const float> coefficients) {
    Reg sum = f32(coefficients.back());
    for (size_t i = coefficients.size() - 1; i-- > 0;) {
        sum = add(mul(sum, x), f32(coefficients[i]));
    }
    return sum;
}

Reg FloatMath::exp2(const Reg& x) {
    if (is_avx512(x)) {
        const Reg round_down = i32(9);
        const Reg fraction = w_.call(x, "llvm.x86.avx512.mask.reduce.ps.512",
                                     {x, round_down, x, every_lane(), current_rounding()});
        return w_.call(x, "llvm.x86.avx512.mask.scalef.ps.512",
                       {polynomial(fraction, exp2_terms), x, x, every_lane(), current_rounding()});
    }
    // At the two ends, the exponent's field spells zero and infinity.
    const Reg clamped = clamp_keeping_nan(x, -127, 128);
    const Reg whole = floor(clamped);
    const Reg field = w_.as("i32", add(whole, f32(first_whole + 127)));
    const Reg scale = w_.as("float", w_.binary("shl", field, i32(23)));
    return w_.binary("fmul", polynomial(sub(clamped, whole), exp2_terms), scale);
}

/// Splits x into a power of two and a mantissa in [3/4, 3/2), so that nothing cancels near 1.
Reg FloatMath::log2(const Reg& x) {
    const auto join = [&](const Reg& exponent, const Reg& mantissa) {
        const Reg t = sub(mantissa, f32(1));
        return add(mul(polynomial(t, log2_terms), t), exponent);
    };
    if (is_avx512(x)) {
        const auto exponent_of = [&](const Reg& value) {
            return w_.call(x, "llvm.x86.avx512.mask.getexp.ps.512",
                           {value, value, every_lane(), current_rounding()});
        };
        const Reg around_one_and_nan_if_negative = i32(11);
        const Reg mantissa =
            w_.call(x, "llvm.x86.avx512.mask.getmant.ps.512",
                    {x, around_one_and_nan_if_negative, x, every_lane(), current_rounding()});
        const Reg exponent = exponent_of(x);
        return join(sub(exponent, exponent_of(mantissa)), mantissa);
    }
    const Reg three_quarters = i32(0x3F400000);
    const Reg above = w_.binary("sub", w_.as("i32", x), three_quarters);
    const Reg exponent = w_.cast("sitofp", w_.binary("ashr", above, i32(23)), "float");
    const Reg mantissa = w_.binary("add", w_.binary("and", above, i32(0x7FFFFF)), three_quarters);
    const Reg usual = join(exponent, w_.as("float", mantissa));
    const Reg positive = w_.select(w_.compare("olt", x, f32(infinity)), usual, x);
    const Reg or_zero = w_.select(w_.compare("oeq", x, f32(0)), f32(-infinity), positive);
    // All ones is a NaN.
    const Reg negative = w_.cast("sext", w_.compare("olt", x, f32(0)), "i32");
    return w_.as("float", w_.binary("or", w_.as("i32", or_zero), negative));
}

FloatMath::Reduced FloatMath::reduce_angle(const Reg& x) {
    const Reg shifted = add(mul(x, f32(std::numbers::inv_pi_v<float>)), f32(rounder));
    const Reg half_turns = sub(shifted, f32(rounder));
    Reg remainder = x;
    for (const float piece : pi_pieces) {
        remainder = sub(remainder, mul(half_turns, f32(piece)));
    }
    return {w_.binary("shl", w_.as("i32", shifted), i32(31)), remainder};
}

/// Neither rounding nor an angle too large to reduce may take the result past 1.
Reg FloatMath::finish_wave(const Reg& value, const Reduced& angle) {
    const Reg bits = w_.as("i32", clamp_keeping_nan(value, -1, 1));
    return w_.as("float", w_.binary("xor", bits, angle.sign));
}

Reg FloatMath::sin(const Reg& x) {
    const Reduced angle = reduce_angle(x);
    const Reg& r = angle.remainder;
    return finish_wave(mul(polynomial(mul(r, r), sin_terms), r), angle);
}

Reg FloatMath::cos(const Reg& x) {
    const Reduced angle = reduce_angle(x);
    const Reg& r = angle.remainder;
    return finish_wave(polynomial(mul(r, r), cos_terms), angle);
}

Reg FloatMath::atan2(const Reg& y, const Reg& x) {
    const Reg across = abs(x);
    const Reg up = abs(y);
    const Reg smaller = min(up, across);
    const Reg larger = max(across, up);
    // Two infinities have a ratio of 1, and two zeros a ratio of 0.
    const Reg quotient = min(w_.binary("fdiv", smaller, larger), f32(1));
    const Reg ratio = w_.select(w_.compare("oeq", larger, f32(0)), f32(0), quotient);
    const Reg octant = mul(polynomial(mul(ratio, ratio), atan_terms), ratio);
    const Reg is_steep = w_.compare("ogt", up, across);
    const Reg quadrant = w_.select(is_steep, sub(f32(pi / 2), octant), octant);
    const Reg is_left = w_.compare("slt", w_.as("i32", x), i32(0));
    return copy_sign(w_.select(is_left, sub(f32(pi), quadrant), quadrant), y);
}

Reg FloatMath::from_half(const Reg& word) {
    if (has_halves()) {
        return w_.cast("fpext", w_.as("half", w_.cast("trunc", word, "i16")), "float");
    }
    const Reg size = w_.binary("and", word, i32(0x7FFF));
    const Reg is_finite = w_.compare("slt", size, i32(0x7C00));
    const Reg rebias = w_.select(is_finite, i32((127 - 15) << 23), i32((255 - 31) << 23));
    const Reg normal = w_.binary("add", w_.binary("shl", size, i32(13)), rebias);
    const Reg small = w_.as("i32", mul(w_.cast("sitofp", size, "float"), f32(0x1p-24F)));
    const Reg magnitude = w_.select(w_.compare("slt", size, i32(0x400)), small, normal);
    const Reg sign = w_.binary("shl", w_.binary("and", word, i32(0x8000)), i32(16));
    return w_.as("float", w_.binary("or", magnitude, sign));
}

Reg FloatMath::to_half(const Reg& x) {
    if (has_halves()) {
        return w_.cast("zext", w_.as("i16", w_.cast("fptrunc", x, "half")), "i32");
    }
    const Reg size = abs(x);
    const Reg bits = w_.as("i32", size);
    // Floats from 1/2 to 1 are as far apart as the smallest halves, so the sum rounds to one.
    const Reg small = w_.binary("sub", w_.as("i32", add(size, f32(0.5F))), i32(0x3F000000));
    const Reg odd = w_.binary("and", w_.binary("lshr", bits, i32(13)), i32(1));
    const Reg rebiased = w_.binary("add", bits, i32(0xFFF - ((127 - 15) << 23)));
    const Reg normal = w_.binary("lshr", w_.binary("add", rebiased, odd), i32(13));
    const Reg finite = w_.select(w_.compare("olt", size, f32(0x1p-14F)), small, normal);
    const Reg other = w_.select(w_.compare("uno", x, x), i32(0x7E00), i32(0x7C00));
    const Reg magnitude = w_.select(w_.compare("olt", size, f32(65520)), finite, other);
    const Reg sign = w_.binary("and", w_.binary("lshr", w_.as("i32", x), i32(16)), i32(0x8000));
    return w_.binary("or", magnitude, sign);
}

} // namespace pxw::backend::cpu
