#include "backends/compute/expressions.h"

#include "core/error.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace pxw::backend::compute {
namespace {

using ir::Op;
using ir::Type;

char part(uint32_t index) { return std::string_view("xyzw").at(index); }

std::string decimal(uint32_t bits) {
    const std::string text = fmt::format("{}", std::bit_cast<float>(bits));
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Expression number(std::string text, Type type) {
    const bool is_negative = text.front() == '-';
    return {std::move(text), type, is_negative};
}

} // namespace

bool has_exact_decimal(uint32_t bits) {
    const auto value = std::bit_cast<float>(bits);
    if (value != 0 && !std::isnormal(value)) {
        return false;
    }
    // Compilers may read a double and round it again, which can land on the next float.
    const std::string text = decimal(bits);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    return static_cast<float>(read) == value;
}

Expression Expressions::literal(Type type, uint32_t bits) {
    if (type == Type::Bool) {
        return {bits != 0 ? "true" : "false", type};
    }
    if (type == Type::U32) {
        return {bits < 256 ? fmt::format("{}u", bits) : fmt::format("0x{:X}u", bits), type};
    }
    if (type == Type::I32 && static_cast<int32_t>(bits) != INT32_MIN) {
        return number(fmt::format("{}", static_cast<int32_t>(bits)), type);
    }
    if (type == Type::F32 && has_exact_decimal(bits)) {
        return number(decimal(bits).append(dialect_.float_suffix), type);
    }
    return bitcast(type, literal(Type::U32, bits));
}

Expression Expressions::bitcast(Type type, const Expression& value) {
    return value.type == type ? value : spelled(Op::Bitcast, type, {value}, 0);
}

Expression Expressions::operation(Op op, Type type, std::array<Expression, 4> args, uint32_t imm) {
    if (op == Op::Lane) {
        return bitcast(type, {fmt::format("{}.{}", args[0].operand(), part(imm)), Type::U32});
    }
    if (op == Op::MakeQuad) {
        for (Expression& arg : args) {
            arg = bitcast(Type::U32, arg);
        }
    }
    return spelled(op, type, args, imm);
}

Expression Expressions::spelled(Op op, Type type, const std::array<Expression, 4>& args,
                                uint32_t imm) {
    const auto fits = [&](const Spelling& candidate) {
        return candidate.op == op &&
               (candidate.from == Type::Void || candidate.from == args[0].type) &&
               (candidate.to == Type::Void || candidate.to == type);
    };
    const auto table =
        std::ranges::any_of(dialect_.preferred, fits) ? dialect_.preferred : dialect_.operations;
    const auto spelling = std::ranges::find_if(table, fits);
    if (spelling == table.end()) {
        fail(PXW_ERROR_INTERNAL, "internal error: '{}' in a compute kernel", ir::name_of(op));
    }
    if (!spelling->helper.empty() && std::ranges::count(helpers_, spelling->helper) == 0) {
        helpers_.push_back(spelling->helper);
    }
    const std::string_view pattern = spelling->pattern;
    const bool is_call = (pattern[0] >= 'a' && pattern[0] <= 'z') || pattern[0] == '_' ||
                         pattern.starts_with("{type}");
    const auto arg = [&](size_t i) { return is_call ? args[i].text : args[i].operand(); };
    return {fmt::format(fmt::runtime(pattern), fmt::arg("a", arg(0)), fmt::arg("b", arg(1)),
                        fmt::arg("c", arg(2)), fmt::arg("d", arg(3)),
                        fmt::arg("type", name_of(type)), fmt::arg("imm", imm),
                        fmt::arg("part", part(imm % 4))),
            type, !is_call};
}

} // namespace pxw::backend::compute
