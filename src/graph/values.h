#pragma once

#include "glsl/filter_program.h"

#include <span>
#include <string_view>

/// A parameter's value, in text and in a node's block.
namespace pxw::graph {

/// Flat, with matrices by rows. Empty for an optional value that is unset.
using Numbers = std::vector<double>;

std::string type_name(const glsl::Parameter& parameter);

/// Gives the value whole (one number fills a vector), or throws what is wrong with it.
Numbers checked(const glsl::Parameter& parameter, Numbers numbers);
Numbers parse_value(const glsl::Parameter& parameter, std::string_view text);
std::string value_text(const glsl::Parameter& parameter, const Numbers& numbers);

void write_value(const glsl::Parameter& parameter, const Numbers& numbers,
                 std::span<uint32_t> block);
Numbers read_value(const glsl::Parameter& parameter, std::span<const uint32_t> block);

} // namespace pxw::graph
