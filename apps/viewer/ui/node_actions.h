#pragma once

#include "engine/session.h"

/// What the graph, the inspector and the keys can all do to a node.
namespace viewer {

void flip_key(Session& session, const std::string& node, const pxw_param_info& key);
void flip_preview(Session& session, const Port& port);
/// Selects the node before it.
void remove_node(Session& session, const std::string& node);
/// What to move it after, for one step along its chain. Nothing at the chain's end.
std::optional<Port> place_beside(const GraphModel& graph, const std::string& node, bool is_later);
std::string port_title(const Port& port);

} // namespace viewer
