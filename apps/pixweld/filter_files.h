#pragma once

#include <pixweld/pixweld.hpp>

#include <set>
#include <string>

namespace cli {

/// To describe such a filter would start its paths in the current folder, not in the graph's.
inline bool is_given_as_text(const pixweld::Graph::Node& node) {
    return node.filter.starts_with("shader=source=");
}

/// Shaders, includes, tables and pictures, but not those of a shader that is given as text.
std::set<std::string> files_read_by(const pixweld::Context& context, const pixweld::Graph& graph);

} // namespace cli
