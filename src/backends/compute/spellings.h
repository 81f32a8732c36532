#pragma once

#include "backends/compute/dialect.h"

#include <algorithm>

/// Pieces of the dialects' tables of operations.
namespace pxw::backend::compute {

/// One table, in which the earlier ones win.
template <size_t... Sizes> constexpr auto joined(const std::array<Spelling, Sizes>&... tables) {
    std::array<Spelling, (Sizes + ...)> all = {};
    auto end = all.begin();
    ((end = std::ranges::copy(tables, end).out), ...);
    return all;
}

/// What every dialect writes alike.
inline constexpr auto common_operations = std::to_array<Spelling>({
    {ir::Op::Add, "{a} + {b}"},
    {ir::Op::Sub, "{a} - {b}"},
    {ir::Op::Mul, "{a} * {b}"},
    {ir::Op::Fma, "{a} * {b} + {c}"},
    {ir::Op::Div, "{a} / {b}"},
    {ir::Op::Rem, "{a} % {b}"},
    {ir::Op::Neg, "-{a}"},
    {ir::Op::Abs, "{a}", ir::Type::U32},
    {ir::Op::Min, "min({a}, {b})"},
    {ir::Op::Max, "max({a}, {b})"},

    {ir::Op::And, "{a} && {b}", ir::Type::Bool},
    {ir::Op::And, "{a} & {b}"},
    {ir::Op::Or, "{a} || {b}", ir::Type::Bool},
    {ir::Op::Or, "{a} | {b}"},
    {ir::Op::Xor, "{a} != {b}", ir::Type::Bool},
    {ir::Op::Xor, "{a} ^ {b}"},
    {ir::Op::Not, "!{a}", ir::Type::Bool},
    {ir::Op::Not, "~{a}"},
    {ir::Op::Shl, "{a} << {b}"},
    {ir::Op::Shr, "{a} >> {b}"},

    {ir::Op::Eq, "{a} == {b}"},
    {ir::Op::Ne, "{a} != {b}"},
    {ir::Op::Lt, "{a} < {b}"},
    {ir::Op::Le, "{a} <= {b}"},
    {ir::Op::Select, "{a} ? {b} : {c}"},
});

/// For the dialects of C, where `uint` must be a type. Their compilers assume that no signed
/// integer overflows and that no divisor is zero, and would drop the clamp on an index made so.
/// The same goes for a float out of an integer's range, which each dialect must convert its own
/// way.
inline constexpr auto c_operations = std::to_array<Spelling>({
    {ir::Op::Add, "(int)((uint){a} + {b})", ir::Type::I32},
    {ir::Op::Sub, "(int)((uint){a} - {b})", ir::Type::I32},
    {ir::Op::Mul, "(int)((uint){a} * {b})", ir::Type::I32},
    {ir::Op::Neg, "(int)-(uint){a}", ir::Type::I32},
    {ir::Op::Abs, "magnitude({a})", ir::Type::I32, ir::Type::I32,
     "int magnitude(int a) { return a < 0 ? (int)-(uint)a : a; }"},
    {ir::Op::Div, "signed_div({a}, {b})", ir::Type::I32, ir::Type::I32,
     "int signed_div(int a, int b) { return b == 0 || b == -1 ? (int)-(uint)a : a / b; }"},
    {ir::Op::Rem, "signed_rem({a}, {b})", ir::Type::I32, ir::Type::I32,
     "int signed_rem(int a, int b) { return b == 0 || b == -1 ? 0 : a % b; }"},
    {ir::Op::Div, "{a} / max({b}, 1u)", ir::Type::U32},
    {ir::Op::Rem, "{a} % max({b}, 1u)", ir::Type::U32},
    {ir::Op::Convert, "({type}){a}"},
});

} // namespace pxw::backend::compute
