#include "ui/node_actions.h"

#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {

void flip_key(Session& session, const std::string& node, const pxw_param_info& key) {
    session.set(node, key, session.graph().find(node)->is_off(key.name) ? "true" : "false");
    session.document().end_gesture();
}

void flip_preview(Session& session, const Port& port) {
    session.previewed = session.previewed == port ? std::nullopt : std::optional(port);
}

void remove_node(Session& session, const std::string& node) {
    const std::vector<Port> inputs = session.graph().find(node)->inputs;
    session.change([&](GraphModel& graph) { graph.remove(node); });
    if (session.selected.empty() && !inputs.empty()) {
        session.selected = inputs[0].node;
    }
}

std::optional<Port> place_beside(const GraphModel& graph, const std::string& node, bool is_later) {
    const std::vector<Port>& inputs = graph.find(node)->inputs;
    if (inputs.empty()) {
        return std::nullopt;
    }
    const Node* neighbour = is_later ? graph.follower_of(node) : graph.find(inputs[0].node);
    if (neighbour == nullptr || neighbour->inputs.empty()) {
        return std::nullopt;
    }
    return is_later ? Port{neighbour->name} : neighbour->inputs[0];
}

std::string port_title(const Port& port) {
    return port.node.empty() ? fmt::format("Input {}", port.index)
           : port.index == 0 ? title_of(port.node)
                             : fmt::format("{}, output {}", title_of(port.node), port.index);
}

} // namespace viewer
