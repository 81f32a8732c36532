#pragma once

#include "backends/compute/dialect.h"

namespace pxw::backend::compute {

struct Expression {
    std::string text;
    ir::Type type = ir::Type::Void;
    bool has_operator = false; ///< At its top, so it needs parentheses beside another.

    [[nodiscard]] std::string operand() const { return has_operator ? "(" + text + ")" : text; }
};

/// Whether a float can be written in decimal, and so stand in a constant array.
bool has_exact_decimal(uint32_t bits);

/// Writes expressions in a dialect, and remembers the helper functions that they need.
class Expressions {
public:
    explicit Expressions(const Dialect& dialect) : dialect_(dialect) {}

    [[nodiscard]] std::string_view name_of(ir::Type type) const {
        return dialect_.types[static_cast<size_t>(type)];
    }
    /// Exact, whatever the locale.
    Expression literal(ir::Type type, uint32_t bits);
    Expression bitcast(ir::Type type, const Expression& value);
    /// Anything that is arithmetic or that the dialect spells.
    Expression operation(ir::Op op, ir::Type type, std::array<Expression, 4> args,
                         uint32_t imm = 0);

    [[nodiscard]] const std::vector<std::string_view>& helpers() const { return helpers_; }

private:
    Expression spelled(ir::Op op, ir::Type type, const std::array<Expression, 4>& args,
                       uint32_t imm);

    const Dialect& dialect_;
    std::vector<std::string_view> helpers_;
};

} // namespace pxw::backend::compute
