#pragma once

#include "plan/yuv_code.h"

/// What reading and writing YUV share.
namespace pxw::plan::yuv {

enum Component : uint8_t { Luma, BlueChroma, RedChroma, Opacity };

/// The shares of red, green and blue in luma.
inline std::array<double, 3> luma_weights(pxw_matrix matrix) {
    const auto [red, blue] = matrix == PXW_MATRIX_BT601   ? std::pair(0.299, 0.114)
                             : matrix == PXW_MATRIX_BT709 ? std::pair(0.2126, 0.0722)
                                                          : std::pair(0.2627, 0.0593);
    return {red, 1 - red - blue, blue};
}

inline ir::Value scaled(ir::Builder& b, ir::Value value, double factor) {
    return b.mul(value, b.f32(static_cast<float>(factor)));
}

/// In an interlaced picture, chroma lies this far from the first to the second of its two rows of
/// the field, as in MPEG-2.
inline ir::Value place_in_field(ir::Builder& b, ir::Value field) {
    return b.select(b.op(ir::Op::Eq, field, b.i32(0)), b.f32(0.25F), b.f32(0.75F));
}

/// `row` if it is inside the picture, and else `otherwise`. Clamping could change the field.
inline ir::Value row_or(ir::Builder& b, ir::Value row, SizeId size, ir::Value otherwise) {
    const ir::Value height = b.block_word(ir::Type::U32, size + 1);
    return b.select(b.op(ir::Op::Lt, b.bitcast(ir::Type::U32, row), height), row, otherwise);
}

/// How a component's values become whole codes, and how those are stored (BT.2100, table 9).
class Coding {
public:
    Coding(const Format& format, pxw_range range, uint32_t component)
        : highest_((1U << format.bits) - 1), span_(highest_),
          step_(format.sample == PXW_U10_HIGH ? 64 : 1),
          stored_one_(format.sample_bytes == 1 ? 255 : 65535) {
        const uint32_t extra_bits = format.bits - 8;
        const bool is_chroma = component == BlueChroma || component == RedChroma;
        zero_ = is_chroma ? 128U << extra_bits : 0;
        if (range == PXW_RANGE_LIMITED && component != Opacity) {
            zero_ = is_chroma ? zero_ : 16U << extra_bits;
            span_ = (is_chroma ? 224U : 219U) << extra_bits;
        }
    }

    /// The value is this, times gain().
    ir::Value from_zero(ir::Builder& b, ir::Value sample) const {
        // Rounded as unpacking rounds it, so that a grey has no chroma at all.
        return b.sub(sample, b.f32(static_cast<float>(zero_ * step_) *
                                   (1.0F / static_cast<float>(stored_one_))));
    }
    [[nodiscard]] double gain() const { return 1.0 * stored_one_ / step_ / span_; }
    ir::Value value_of(ir::Builder& b, ir::Value sample) const {
        return scaled(b, from_zero(b, sample), gain());
    }

    /// The sample of `value` times `factor`.
    ir::Value sample_of(ir::Builder& b, ir::Value value, double factor = 1) const {
        const ir::Value share =
            b.op(ir::Op::Saturate, b.add(scaled(b, value, factor * span_ / highest_),
                                         b.f32(static_cast<float>(1.0 * zero_ / highest_))));
        if (highest_ == stored_one_) {
            return share;
        }
        const ir::Value code = b.op(ir::Op::Floor, b.add(scaled(b, share, highest_), b.f32(0.5F)));
        return scaled(b, code, 1.0 * step_ / stored_one_);
    }

private:
    uint32_t highest_;
    uint32_t span_;
    uint32_t step_;
    uint32_t stored_one_;
    uint32_t zero_ = 0;
};

} // namespace pxw::plan::yuv
