#pragma once

#include "ir/builder.h"

namespace pxw::glsl {

/// A value with operators, so that a built-in function can be written as its formula. A plain
/// number takes the type of the value that it meets.
class Scalar {
public:
    Scalar(ir::Builder& builder, ir::Value value) : builder_(&builder), value_(value) {}
    Scalar(double number) : number_(number) {}

    [[nodiscard]] ir::Builder& builder() const { return *builder_; }
    [[nodiscard]] ir::Value value() const { return value_; }
    [[nodiscard]] ir::Type type() const { return builder_->type_of(value_); }
    /// The value of an F32 constant.
    [[nodiscard]] std::optional<float> known() const;

    [[nodiscard]] Scalar converted(ir::Type type) const;
    [[nodiscard]] Scalar bits_as(ir::Type type) const;
    [[nodiscard]] Scalar constant(ir::Type type, double number) const;

    friend Scalar apply(ir::Op op, Scalar a, Scalar b);
    /// Two plain numbers give an F32.
    friend Scalar select(Scalar condition, Scalar a, Scalar b);

private:
    [[nodiscard]] Scalar typed_like(Scalar other) const;

    ir::Builder* builder_ = nullptr;
    ir::Value value_ = ir::no_value;
    double number_ = 0;
};

Scalar apply(ir::Op op, Scalar a);
Scalar apply(ir::Op op, Scalar a, Scalar b);
Scalar select(Scalar condition, Scalar a, Scalar b);

inline Scalar operator-(Scalar a) { return apply(ir::Op::Neg, a); }
inline Scalar operator~(Scalar a) { return apply(ir::Op::Not, a); }
inline Scalar operator+(Scalar a, Scalar b) { return apply(ir::Op::Add, a, b); }
inline Scalar operator-(Scalar a, Scalar b) { return apply(ir::Op::Sub, a, b); }
inline Scalar operator*(Scalar a, Scalar b) { return apply(ir::Op::Mul, a, b); }
inline Scalar operator/(Scalar a, Scalar b) { return apply(ir::Op::Div, a, b); }
inline Scalar operator&(Scalar a, Scalar b) { return apply(ir::Op::And, a, b); }
inline Scalar operator|(Scalar a, Scalar b) { return apply(ir::Op::Or, a, b); }
inline Scalar operator<<(Scalar a, Scalar b) { return apply(ir::Op::Shl, a, b); }
inline Scalar operator>>(Scalar a, Scalar b) { return apply(ir::Op::Shr, a, b); }
inline Scalar operator<(Scalar a, Scalar b) { return apply(ir::Op::Lt, a, b); }
inline Scalar operator<=(Scalar a, Scalar b) { return apply(ir::Op::Le, a, b); }
inline Scalar equal(Scalar a, Scalar b) { return apply(ir::Op::Eq, a, b); }
inline Scalar clamp(Scalar x, Scalar low, Scalar high) {
    return apply(ir::Op::Min, apply(ir::Op::Max, x, low), high);
}

ir::Value make_constant(ir::Builder& builder, ir::Type type, double number);

} // namespace pxw::glsl
