// {name} in the path of an output.
#pragma once

#include "options.h"

namespace cli {

/// Puts the name of `input`, without its folder and its extension, in place of each {name}. Throws
/// UsageError if `input` is empty and so has none to give.
std::string with_name_of(const std::string& input, const std::string& output);

/// Throws UsageError for any other {word} in an output, unless an input or what exists has it too.
void check_output_fields(const Options& options);

} // namespace cli
