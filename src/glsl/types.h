#pragma once

#include "ir/ir.h"

#include <glslang/Include/intermediate.h>
#undef snprintf // With mingw-w64, glslang 12 makes it a macro, which breaks std::snprintf.

#include <optional>

/// A GLSL value is a flat list of scalars: elements and members in order, matrices by columns.
namespace pxw::glsl {

using Words = std::vector<ir::Value>;
using Symbol = glslang::TIntermSymbol;
using SymbolId = long long;

/// Nothing for a struct or a type that the IR lacks. A sampler is the I32 number of its image.
std::optional<ir::Type> scalar_type(const glslang::TType& type);
/// Stops counting a little past limit::variable_words.
uint32_t word_count(const glslang::TType& type);
std::vector<ir::Type> word_types(const glslang::TType& type);

/// A vector is one column.
uint32_t row_count(const glslang::TType& type);
uint32_t column_count(const glslang::TType& type);

/// Holds for that scalar or vector alone, not for an array of them.
bool is_vector_of(const glslang::TType& type, glslang::TBasicType scalar, uint32_t size);

double number_in(const glslang::TConstUnion& constant);

inline std::string_view view_of(const glslang::TString& text) { return {text.data(), text.size()}; }
void view_of(glslang::TString&& temporary) = delete;

} // namespace pxw::glsl
