#pragma once

#include <cstdint>

/// Past these a shader is refused with PXW_ERROR_LIMIT.
namespace pxw::glsl::limit {

constexpr uint32_t source_bytes = 1U << 20U; ///< With what it includes.
constexpr uint32_t includes = 100;
/// glslang's own passes recurse once for each operator of a chain, before `nesting` is checked.
constexpr uint32_t operators_in_expression = 1000;
constexpr uint32_t commas_in_statement = 5000;
constexpr uint32_t expanded_tokens = 1'000'000; ///< That macros make.
constexpr uint32_t macro_tokens_in_statement = 10'000;
constexpr uint32_t nesting = 400; ///< Of expressions, statements and calls together.
constexpr uint32_t instructions = 200'000;
constexpr uint32_t lowering_steps = 10'000'000; ///< Bounds inlining that folds to no instructions.
constexpr uint32_t variable_words = 65536;
constexpr uint32_t aggregate_estimate = 16 * variable_words; ///< Checked before parsing.
constexpr uint32_t private_words = 16384; ///< Of all the arrays that are not in the block.
constexpr uint32_t block_words = 65536;
constexpr uint32_t outputs = 16;
constexpr uint32_t choices = 1000; ///< Of an enum.

} // namespace pxw::glsl::limit
