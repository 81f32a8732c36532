#pragma once

#include "backends/cpu/writer.h"

#include <span>

namespace pxw::backend::cpu {

/// Operations on floats, written so that no processor needs a library call. The functions are
/// minimax polynomials, within a few parts in ten million. Denormal numbers count as zero.
class FloatMath {
public:
    explicit FloatMath(Writer& writer) : w_(writer) {}

    /// These three may be fused.
    Reg add(const Reg& a, const Reg& b) { return w_.binary("fadd contract", a, b); }
    Reg sub(const Reg& a, const Reg& b) { return w_.binary("fsub contract", a, b); }
    Reg mul(const Reg& a, const Reg& b) { return w_.binary("fmul contract", a, b); }
    Reg abs(const Reg& x) { return w_.intrinsic("fabs", {x}); }
    /// If `a` is NaN, these two give `b`.
    Reg min(const Reg& a, const Reg& b);
    Reg max(const Reg& a, const Reg& b);

    Reg floor(const Reg& x);
    Reg ceil(const Reg& x);
    Reg trunc(const Reg& x);
    Reg round_even(const Reg& x);

    Reg exp2(const Reg& x);
    Reg log2(const Reg& x);
    Reg sin(const Reg& x);
    Reg cos(const Reg& x);
    Reg atan2(const Reg& y, const Reg& x);

    Reg from_half(const Reg& word);
    Reg to_half(const Reg& x);

private:
    /// An angle as a number of half turns and a remainder within a quarter turn of zero.
    struct Reduced {
        Reg sign; ///< The sign bit, set for an odd number.
        Reg remainder;
    };

    [[nodiscard]] bool has_rounding() const { return w_.set() != InstructionSet::Sse2; }
    [[nodiscard]] bool has_halves() const { return w_.set() >= InstructionSet::Avx2; }
    [[nodiscard]] bool is_avx512(const Reg& x) const {
        return x.varying && w_.set() == InstructionSet::Avx512;
    }

    Reg polynomial(const Reg& x, std::span<const float> coefficients);
    Reg clamp_keeping_nan(const Reg& x, float low, float high);
    Reg copy_sign(const Reg& magnitude, const Reg& sign);
    Reduced reduce_angle(const Reg& x);
    Reg finish_wave(const Reg& value, const Reduced& angle);

    Writer& w_;
};

} // namespace pxw::backend::cpu
