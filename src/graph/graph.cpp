#include "graph/graph.h"

#include "core/error.h"
#include "core/limits.h"
#include "graph/registry.h"

#include <algorithm>
#include <queue>
#include <set>

namespace pxw::graph {

void check_name(std::string_view name) {
    const auto is_allowed = [](unsigned char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               c == '_' || c == '-' || c >= 0x80;
    };
    if (name.size() > limits::name_bytes) {
        fail(PXW_ERROR_LIMIT, "a name of {} bytes is over the limit of {}", name.size(),
             limits::name_bytes);
    }
    if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
        fail(PXW_ERROR_GRAPH, "'{}' cannot be a name: use letters, digits, '_' and '-'", name);
    }
}

uint32_t Graph::index_of(std::string_view name) const {
    if (const auto entry = names_.find(name);
        entry != names_.end() && entry->second < nodes_.size()) {
        return entry->second;
    }
    std::vector<std::string> names;
    names.reserve(nodes_.size());
    for (const Node& node : nodes_) {
        names.push_back(node.name);
    }
    fail(PXW_ERROR_GRAPH, "the graph has no node named '{}'{}", name, did_you_mean(name, names));
}

bool Graph::is_table(uint32_t input) const {
    const Port port = {Port::graph_input, input};
    bool as_table = false;
    bool as_picture = std::ranges::count(outputs_, port) > 0;
    for (const Node& node : nodes_) {
        for (size_t i = 0; i < node.inputs.size(); ++i) {
            (node.input_info()[i].is_table ? as_table : as_picture) |= node.inputs[i] == port;
        }
    }
    return as_table && !as_picture;
}

void Graph::reserve_name(const std::string& name) { names_.emplace(name, Port::unconnected); }

uint32_t Graph::add_node(const Filter& filter, std::string name, bool is_self) {
    if (nodes_.size() >= limits::nodes) {
        fail(PXW_ERROR_LIMIT, "the graph is over the limit of {} nodes", limits::nodes);
    }
    if (name.empty()) {
        for (name = filter.name; names_.contains(name);) {
            name = fmt::format("{}_{}", filter.name, ++last_suffix_[filter.name] + 1);
        }
    }
    check_name(name);
    uint32_t& index = names_.emplace(name, Port::unconnected).first->second;
    if (index != Port::unconnected) {
        fail(PXW_ERROR_GRAPH, "two nodes are named '{}'", name);
    }
    index = static_cast<uint32_t>(nodes_.size());

    Node& node = nodes_.emplace_back();
    node.name = std::move(name);
    node.filter = &filter;
    node.is_self = is_self;
    node.inputs.resize(node.input_info().size());
    for (uint32_t i = 0; i < node.parameter_count(); ++i) {
        node.values.push_back(node.parameter(i).defaults);
    }
    return index;
}

void Graph::remove_node(uint32_t index) {
    const std::vector<Port>& inputs = nodes_[index].inputs;
    const Port source = inputs.empty() || inputs[0].node == index ? Port{} : inputs[0];
    const auto repair = [&](Port& port) {
        if (port.node == index) {
            port = port.index == 0 ? source : Port{};
        }
        port.node -= port.is_node() && port.node > index ? 1 : 0;
    };
    names_.erase(nodes_[index].name);
    nodes_.erase(nodes_.begin() + index);
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
        names_[nodes_[i].name] = i;
        std::ranges::for_each(nodes_[i].inputs, repair);
    }
    std::ranges::for_each(outputs_, repair);
}

void Graph::check_port(Port port) const {
    if (!port.is_node() && port.index >= limits::graph_ports) {
        fail(PXW_ERROR_LIMIT, "input {} is past the limit of {} inputs", port.index,
             limits::graph_ports);
    }
    if (port.is_node() && port.index >= nodes_[port.node].output_count()) {
        const Node& node = nodes_[port.node];
        fail(PXW_ERROR_GRAPH, "{} has {}, so no output {}", node.title(),
             count_of(node.output_count(), "output"), port.index);
    }
}

void Graph::connect(Port from, uint32_t node, uint32_t input) {
    check_port(from);
    std::vector<Port>& inputs = nodes_[node].inputs;
    if (input >= inputs.size()) {
        fail(PXW_ERROR_GRAPH, "{} takes {}, and was given {}", nodes_[node].title(),
             count_of(inputs.size(), "input"), uint64_t{input} + 1);
    }
    inputs[input] = from;
}

void Graph::connect_output(Port from, uint32_t output) {
    check_port(from);
    if (output >= limits::graph_ports) {
        fail(PXW_ERROR_LIMIT, "output {} is past the limit of {} outputs", output,
             limits::graph_ports);
    }
    outputs_.resize(std::max<size_t>(outputs_.size(), output + 1));
    outputs_[output] = from;
}

void Graph::remove_output(uint32_t output) {
    if (output >= outputs_.size()) {
        fail(PXW_ERROR_GRAPH, "the graph has no output {}", output);
    }
    outputs_.erase(outputs_.begin() + output);
}

void Graph::output_loose_ends() {
    std::set<Port> read;
    for (const Node& node : nodes_) {
        read.insert(node.inputs.begin(), node.inputs.end());
    }
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
        for (Port port = {i, 0}; port.index < nodes_[i].output_count(); ++port.index) {
            if (!read.contains(port)) {
                connect_output(port, static_cast<uint32_t>(outputs_.size()));
            }
        }
    }
    if (nodes_.empty()) {
        connect_output({Port::graph_input, 0}, 0);
    }
}

void Graph::complete() {
    input_count_ = 0;
    const auto is_connected = [&](Port port) {
        if (port.node == Port::graph_input) {
            input_count_ = std::max(input_count_, port.index + 1);
        }
        return port.node != Port::unconnected;
    };
    for (const Node& node : nodes_) {
        for (size_t i = 0; i < node.inputs.size(); ++i) {
            if (!is_connected(node.inputs[i])) {
                fail(PXW_ERROR_GRAPH, "{} is missing input {} ('{}')", node.title(), i,
                     node.input_info()[i].name);
            }
        }
    }
    sort();
    if (outputs_.empty()) {
        fail(PXW_ERROR_GRAPH, "the graph has no output");
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
        if (!is_connected(outputs_[i])) {
            fail(PXW_ERROR_GRAPH, "nothing is connected to the graph's output {}", i);
        }
    }
}

void Graph::sort() {
    std::vector<uint32_t> waiting_for(nodes_.size(), 0);
    std::vector<std::vector<uint32_t>> readers(nodes_.size());
    std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> ready;
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
        for (const Port port : nodes_[i].inputs) {
            if (port.is_node()) {
                readers[port.node].push_back(i);
                ++waiting_for[i];
            }
        }
        if (waiting_for[i] == 0) {
            ready.push(i);
        }
    }
    order_.clear();
    while (!ready.empty()) {
        order_.push_back(ready.top());
        ready.pop();
        for (const uint32_t reader : readers[order_.back()]) {
            if (--waiting_for[reader] == 0) {
                ready.push(reader);
            }
        }
    }
    if (order_.size() < nodes_.size()) {
        refuse_cycle(waiting_for);
    }
}

void Graph::refuse_cycle(const std::vector<uint32_t>& waiting_for) const {
    const auto stuck_source = [&](uint32_t node) {
        return std::ranges::find_if(
                   nodes_[node].inputs,
                   [&](Port port) { return port.is_node() && waiting_for[port.node] > 0; })
            ->node;
    };
    // Walking back from any stuck node for long enough ends inside a cycle.
    auto start = static_cast<uint32_t>(std::ranges::max_element(waiting_for) - waiting_for.begin());
    for (size_t step = 0; step < nodes_.size(); ++step) {
        start = stuck_source(start);
    }
    std::vector<std::string> names = {nodes_[start].name};
    for (uint32_t node = stuck_source(start); node != start; node = stuck_source(node)) {
        names.push_back(nodes_[node].name);
    }
    names.push_back(nodes_[start].name);
    std::reverse(names.begin(), names.end());
    fail(PXW_ERROR_GRAPH, "{} is in a cycle: {}", nodes_[start].title(), join(names, " -> "));
}

} // namespace pxw::graph
