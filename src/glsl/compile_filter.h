#pragma once

#include "glsl/filter_program.h"

#include <functional>
#include <string_view>

namespace pxw::glsl {

/// Gives the text for `#include "name"`, or nothing if there is no such file.
using IncludeFinder = std::function<std::optional<std::string_view>(std::string_view name)>;

/// Thread-safe. Throws PXW_ERROR_FILTER with "FILE:LINE: cause", or PXW_ERROR_LIMIT.
FilterProgram compile_filter(std::string_view file_name, std::string_view source,
                             const IncludeFinder& find_include = {});

} // namespace pxw::glsl
