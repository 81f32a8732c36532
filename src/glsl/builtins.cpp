#include "glsl/builtins.h"

namespace pxw::glsl {
namespace {

using namespace glslang;
using ir::Op;

template <typename Make> Vector generate(size_t count, const Make& make) {
    Vector result;
    for (size_t i = 0; i < count; ++i) {
        result.push_back(make(i));
    }
    return result;
}

template <typename Make> Vector generate_matrix(size_t columns, size_t rows, const Make& make) {
    return generate(columns * rows, [&](size_t i) { return make(i / rows, i % rows); });
}

Scalar reduce(Op op, const Vector& values) {
    Scalar result = values[0];
    for (size_t i = 1; i < values.size(); ++i) {
        result = apply(op, result, values[i]);
    }
    return result;
}

Vector pairwise(Op op, const Vector& a, const Vector& b) {
    return generate(a.size(), [&](size_t i) { return apply(op, a[i], b[i]); });
}

Vector scaled(const Vector& v, Scalar factor) {
    return generate(v.size(), [&](size_t i) { return v[i] * factor; });
}

Scalar dot(const Vector& a, const Vector& b) { return reduce(Op::Add, pairwise(Op::Mul, a, b)); }

Scalar length(const Vector& v) {
    return v.size() == 1 ? apply(Op::Abs, v[0]) : apply(Op::Sqrt, dot(v, v));
}

Vector cross(const Vector& a, const Vector& b) {
    return generate(3, [&](size_t i) {
        return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    });
}

Vector refract(const Vector& incident, const Vector& normal, Scalar ratio) {
    const Scalar cosine = dot(normal, incident);
    const Scalar k = 1 - ratio * ratio * (1 - cosine * cosine);
    const Scalar along_normal = ratio * cosine + apply(Op::Sqrt, k);
    return generate(normal.size(), [&](size_t i) {
        return select(k < 0, 0, ratio * incident[i] - along_normal * normal[i]);
    });
}

Vector product(const Operand& a, const Operand& b) {
    return generate_matrix(b.columns(), a.rows, [&](size_t column, size_t row) {
        return reduce(Op::Add,
                      generate(b.rows, [&](size_t k) { return a.at(k, row) * b.at(column, k); }));
    });
}

Operand as_row(const Operand& vector) { return {vector.scalars, 1}; }

Scalar determinant(const Operand& m);

Scalar cofactor(const Operand& m, size_t column, size_t row) {
    const auto skip_both = [&](size_t c, size_t r) {
        return m.at(c < column ? c : c + 1, r < row ? r : r + 1);
    };
    const Scalar minor =
        determinant({generate_matrix(m.rows - 1, m.rows - 1, skip_both), m.rows - 1});
    return (column + row) % 2 == 0 ? minor : -minor;
}

Scalar determinant(const Operand& m) {
    if (m.rows == 1) {
        return m.scalars[0];
    }
    return reduce(Op::Add,
                  generate(m.rows, [&](size_t row) { return m.at(0, row) * cofactor(m, 0, row); }));
}

Vector inverse(const Operand& m) {
    const auto adjugate = [&](size_t column, size_t row) { return cofactor(m, row, column); };
    return scaled(generate_matrix(m.rows, m.rows, adjugate), 1 / determinant(m));
}

std::optional<Vector> expand_matrix_function(TOperator op, const Operand& a, const Operand& b) {
    switch (op) {
    case EOpMatrixTimesMatrix:
    case EOpMatrixTimesVector: return product(a, b);
    case EOpVectorTimesMatrix: return product(as_row(a), b);
    case EOpOuterProduct: return product(a, as_row(b));
    case EOpDeterminant: return Vector{determinant(a)};
    case EOpMatrixInverse: return inverse(a);
    case EOpTranspose:
        return generate_matrix(a.rows, a.columns(),
                               [&](size_t column, size_t row) { return a.at(row, column); });
    default: return std::nullopt;
    }
}

std::optional<Vector> expand_vector_function(TOperator op, std::span<const Operand> operands) {
    const Vector& a = operands[0].scalars;
    const Vector& b = operands[operands.size() > 1 ? 1 : 0].scalars;
    const Vector& c = operands.back().scalars;
    switch (op) {
    case EOpEqual: return Vector{reduce(Op::And, pairwise(Op::Eq, a, b))};
    case EOpNotEqual: return Vector{reduce(Op::Or, pairwise(Op::Ne, a, b))};
    case EOpAny: return Vector{reduce(Op::Or, a)};
    case EOpAll: return Vector{reduce(Op::And, a)};
    case EOpLength: return Vector{length(a)};
    case EOpDistance: return Vector{length(pairwise(Op::Sub, a, b))};
    case EOpDot: return Vector{dot(a, b)};
    case EOpCross: return cross(a, b);
    case EOpNormalize: return scaled(a, apply(Op::InverseSqrt, dot(a, a)));
    case EOpFaceForward: return scaled(a, select(dot(c, b) < 0, 1, -1));
    case EOpReflect: return pairwise(Op::Sub, a, scaled(b, 2 * dot(b, a)));
    case EOpRefract: return refract(a, b, c[0]);
    default: return expand_packing(op, a);
    }
}

/// A scalar operand stands for a vector of copies.
std::optional<Vector> expand_componentwise(TOperator op, std::span<const Operand> operands) {
    size_t size = 0;
    for (const Operand& operand : operands) {
        size = std::max(size, operand.scalars.size());
    }
    Vector results;
    Vector second_results;
    for (size_t i = 0; i < size; ++i) {
        Vector args;
        for (const Operand& operand : operands) {
            if (!operand.scalars.empty()) {
                args.push_back(operand.scalars[i % operand.scalars.size()]);
            }
        }
        if (const auto number = expand_arithmetic(op, args)) {
            results.push_back(*number);
        } else if (const auto bits = expand_bit_function(op, args)) {
            results.push_back(*bits);
        } else if (const auto both = expand_with_two_results(op, args)) {
            results.push_back(both->front());
            second_results.push_back(both->back());
        } else {
            return std::nullopt;
        }
    }
    results.insert(results.end(), second_results.begin(), second_results.end());
    return results;
}

} // namespace

std::optional<Vector> expand_builtin(TOperator op, std::span<const Operand> operands) {
    if (operands.empty() || operands[0].scalars.empty()) {
        return std::nullopt;
    }
    if (auto result = expand_matrix_function(op, operands.front(), operands.back())) {
        return result;
    }
    if (auto result = expand_vector_function(op, operands)) {
        return result;
    }
    return expand_componentwise(op, operands);
}

Vector construct(const TType& type, std::span<const Operand> operands) {
    Vector all;
    for (const Operand& operand : operands) {
        all.insert(all.end(), operand.scalars.begin(), operand.scalars.end());
    }
    const Operand& first = operands[0];
    if (type.isMatrix() && !type.isArray() && (all.size() == 1 || first.columns() > 1) &&
        operands.size() == 1) {
        const Scalar diagonal = all.size() == 1 ? all[0] : all[0].constant(ir::Type::F32, 1);
        all = generate_matrix(column_count(type), row_count(type), [&](size_t column, size_t row) {
            if (column < first.columns() && row < first.rows) {
                return first.at(column, row);
            }
            return column == row ? diagonal : diagonal.constant(ir::Type::F32, 0);
        });
    }
    const std::vector<ir::Type> types = word_types(type);
    return generate(types.size(),
                    [&](size_t i) { return all[i % all.size()].converted(types[i]); });
}

} // namespace pxw::glsl
