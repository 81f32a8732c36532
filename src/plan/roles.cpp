#include "plan/roles.h"

#include "graph/registry.h"

namespace pxw::plan {
namespace {

using graph::Node;
using graph::Port;

bool has_first_input(const Node& node, std::span<const EdgeId> inputs) {
    if (node.inputs.empty()) {
        return false;
    }
    const Port first = node.inputs[0];
    return first.is_node() || !node.input_info()[0].is_optional ||
           (first.index < inputs.size() && inputs[first.index] != none);
}

std::vector<Role> roles_by_switches(const graph::Graph& graph, std::span<const EdgeId> inputs) {
    std::vector<Role> roles(graph.nodes().size(), Role::Runs);
    const auto is_dropped = [&](Port port) {
        return port.is_node() && roles[port.node] == Role::Dropped;
    };
    for (const uint32_t i : graph.order()) {
        const Node& node = graph.nodes()[i];
        bool lacks_input = false;
        for (size_t k = 0; k < node.inputs.size(); ++k) {
            lacks_input |= is_dropped(node.inputs[k]) && !node.input_info()[k].is_optional;
        }
        if (!node.branch_enabled() ||
            (has_first_input(node, inputs) ? is_dropped(node.inputs[0]) : !node.enabled())) {
            roles[i] = Role::Dropped;
        } else if (lacks_input || (!node.enabled() && !node.filter->is_point)) {
            roles[i] = Role::PassesInput;
        }
    }
    return roles;
}

} // namespace

std::vector<Role> find_roles(const graph::Graph& graph, std::span<const EdgeId> inputs,
                             const std::vector<bool>& wanted, bool reports) {
    std::vector<Role> roles = roles_by_switches(graph, inputs);
    std::vector<bool> needed(roles.size(), false);
    const auto need = [&](Port port) {
        if (port.is_node()) {
            needed[port.node] = true;
        }
    };
    for (size_t i = 0; i < wanted.size(); ++i) {
        need(wanted[i] ? graph.outputs()[i] : Port{});
    }
    for (auto i = graph.order().rbegin(); i != graph.order().rend(); ++i) {
        const Node& node = graph.nodes()[*i];
        if (!needed[*i] && !(reports && roles[*i] == Role::Runs && !node.results().empty())) {
            roles[*i] = Role::Dropped;
        } else if (roles[*i] == Role::Runs) {
            for (const uint32_t source : graph.sources_of(*i)) {
                needed[source] = true;
            }
        } else if (roles[*i] == Role::PassesInput) {
            need(node.inputs[0]);
        }
    }
    return roles;
}

} // namespace pxw::plan
