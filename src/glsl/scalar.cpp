#include "glsl/scalar.h"

#include <bit>

namespace pxw::glsl {

ir::Value make_constant(ir::Builder& builder, ir::Type type, double number) {
    return type == ir::Type::F32
               ? builder.f32(static_cast<float>(number))
               : builder.constant(type, static_cast<uint32_t>(static_cast<int64_t>(number)));
}

std::optional<float> Scalar::known() const {
    const auto bits = builder_->constant_bits(value_);
    return bits ? std::optional(std::bit_cast<float>(*bits)) : std::nullopt;
}

Scalar Scalar::converted(ir::Type type) const {
    return {*builder_, builder_->convert(type, value_)};
}

Scalar Scalar::bits_as(ir::Type type) const { return {*builder_, builder_->bitcast(type, value_)}; }

Scalar Scalar::constant(ir::Type type, double number) const {
    return {*builder_, make_constant(*builder_, type, number)};
}

Scalar Scalar::typed_like(Scalar other) const {
    return builder_ != nullptr ? *this : other.constant(other.type(), number_);
}

Scalar apply(ir::Op op, Scalar a) { return {a.builder(), a.builder().op(op, a.value())}; }

Scalar apply(ir::Op op, Scalar a, Scalar b) {
    a = a.typed_like(b);
    return {a.builder(), a.builder().op(op, a.value(), b.typed_like(a).value())};
}

Scalar select(Scalar condition, Scalar a, Scalar b) {
    a = a.typed_like(b.builder_ != nullptr ? b : condition.constant(ir::Type::F32, 0));
    return {a.builder(), a.builder().select(condition.value(), a.value(), b.typed_like(a).value())};
}

} // namespace pxw::glsl
