#pragma once

#include "graph/registry.h"

/// Graphs as text and as JSON. docs/graphs.md defines both.
namespace pxw::graph {

/// Takes either form.
Graph load_graph(std::string_view text, const Registry& registry);

/// `composite` is the filter whose body this is, if it is one.
Graph parse_graph_text(std::string_view text, const Registry& registry,
                       const Filter* composite = nullptr);
Graph parse_graph_json(std::string_view text, const Registry& registry);

std::string to_graph_text(const Graph& graph);
std::string to_graph_json(const Graph& graph);

} // namespace pxw::graph
