#pragma once

#include "glsl/scalar.h"
#include "glsl/types.h"

#include <span>

/// GLSL's operators and built-in functions, in the IR's few operations.
namespace pxw::glsl {

using Vector = std::vector<Scalar>;

struct Operand {
    Vector scalars; ///< Empty for an `out` argument.
    uint32_t rows = 1;

    [[nodiscard]] size_t columns() const { return scalars.size() / rows; }
    [[nodiscard]] Scalar at(size_t column, size_t row) const {
        return scalars[column * rows + row];
    }
};

/// Gives the result and then each `out` argument, or nothing for an operation that is not plain
/// arithmetic.
std::optional<Vector> expand_builtin(glslang::TOperator op, std::span<const Operand> operands);

Vector construct(const glslang::TType& type, std::span<const Operand> operands);

/// The parts of expand_builtin. These three take one component of each operand.
std::optional<Scalar> expand_arithmetic(glslang::TOperator op, const Vector& args);
std::optional<Scalar> expand_bit_function(glslang::TOperator op, const Vector& args);
std::optional<std::array<Scalar, 2>> expand_with_two_results(glslang::TOperator op,
                                                             const Vector& args);
std::optional<Vector> expand_packing(glslang::TOperator op, const Vector& operand);

} // namespace pxw::glsl
