#pragma once

#include <string>
#include <string_view>

namespace pxw::glsl {

/// The declarations that every filter can use.
std::string filter_preamble();

/// Whether it is one of those.
bool is_built_in_uniform(std::string_view name);

} // namespace pxw::glsl
