#pragma once

#include <pixweld/pixweld.hpp>

#include <set>
#include <string>

namespace cli {

/// Shaders, includes, tables and pictures.
std::set<std::string> files_read_by(const pixweld::Context& context, const pixweld::Graph& graph);

} // namespace cli
