#include "graph/graph.h"

#include "core/error.h"
#include "core/limits.h"
#include "graph/registry.h"

#include <algorithm>
#include <queue>
#include <set>

namespace pxw::graph {
namespace {

/// A parameter takes the memory of several numbers, however few it has.
size_t numbers_held_by(const Filter& filter) {
    size_t count = 0;
    for (const glsl::Parameter& parameter : filter.program.parameters) {
        count += std::max<size_t>(parameter.defaults.size(), 8);
    }
    return count;
}

} // namespace

void check_node_count(size_t count) {
    if (count > limits::nodes) {
        fail(PXW_ERROR_LIMIT, "the graph is over the limit of {} nodes", limits::nodes);
    }
}

bool is_name(std::string_view name) {
    const auto is_allowed = [](unsigned char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
               c == '_' || c == '-' || c >= 0x80;
    };
    return !name.empty() && name.size() <= limits::name_bytes &&
           std::ranges::all_of(name, is_allowed);
}

void check_name(std::string_view name) {
    if (name.size() > limits::name_bytes) {
        fail(PXW_ERROR_LIMIT, "a name of {} bytes is over the limit of {}", name.size(),
             limits::name_bytes);
    }
    if (!is_name(name)) {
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

bool Graph::has_keyframes() const {
    return std::ranges::any_of(nodes_, [](const Node& node) { return !node.animated.empty(); });
}

void Graph::freeze(double seconds) {
    for (Node& node : nodes_) {
        for (const auto& [index, keyframes] : node.animated) {
            node.values[index] = value_at(node.parameter(index), *keyframes, seconds);
        }
        node.animated.clear();
    }
}

void Graph::reserve_name(const std::string& name) { names_.emplace(name, Port::unconnected); }

uint32_t Graph::add_node(const Filter& filter, std::string name, bool is_self) {
    check_node_count(nodes_.size() + 1);
    number_count_ += is_self ? 0 : numbers_held_by(filter);
    if (number_count_ > limits::value_words) {
        fail(PXW_ERROR_LIMIT, "the graph's parameters are over the limit of {} numbers",
             limits::value_words);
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
    node.filter = is_self ? FilterPtr(FilterPtr(), &filter) : filter.shared_from_this();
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
    number_count_ -= numbers_held_by(*nodes_[index].filter);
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
    std::set<std::string_view> drivers;
    for (const Node& node : nodes_) {
        read.insert(node.inputs.begin(), node.inputs.end());
        for (const auto& [index, source] : node.driven) {
            drivers.insert(source.node);
        }
    }
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
        for (Port port = {i, 0}; port.index < nodes_[i].output_count(); ++port.index) {
            if (!read.contains(port) && !drivers.contains(nodes_[i].name)) {
                connect_output(port, static_cast<uint32_t>(outputs_.size()));
            }
        }
    }
    if (nodes_.empty()) {
        connect_output({Port::graph_input, 0}, 0);
    }
}

void Graph::complete() {
    input_count_ = required_input_count_ = 0;
    const auto is_met = [&](Port port, bool is_optional) {
        if (port.node == Port::graph_input) {
            input_count_ = std::max(input_count_, port.index + 1);
            required_input_count_ =
                std::max(required_input_count_, is_optional ? 0 : port.index + 1);
        }
        return is_optional || port.node != Port::unconnected;
    };
    for (Node& node : nodes_) {
        check_driven(node);
        // A generator takes its size from the graph's first input, if there turns out to be one.
        if (!node.inputs.empty() && node.inputs[0] == Port{} && node.input_info()[0].is_optional) {
            node.inputs[0] = {Port::graph_input, 0};
        }
        for (size_t i = 0; i < node.inputs.size(); ++i) {
            const bool is_gap = node.inputs[i] == Port{} && i + 1 < node.inputs.size() &&
                                node.inputs[i + 1] != Port{};
            if (!is_met(node.inputs[i], node.input_info()[i].is_optional && !is_gap)) {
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
        if (!is_met(outputs_[i], false)) {
            fail(PXW_ERROR_GRAPH, "nothing is connected to the graph's output {}", i);
        }
    }
}

void Graph::check_driven(const Node& node) const {
    for (const auto& entry : node.driven) {
        const glsl::Parameter& parameter = node.parameter(entry.first);
        about([&] { return node.title_of(entry.first); },
              [&] {
                  const Node& source = nodes_[index_of(entry.second.node)];
                  const glsl::Result& result =
                      source.results()[source.result_index(entry.second.result)];
                  if (result.components > 1 &&
                      (result.components < parameter.variable.components() ||
                       parameter.variable.components() == 1)) {
                      fail(PXW_ERROR_PARAMETER, "it is a {}, and {} is a {}", type_name(parameter),
                           entry.second.text(), result.type);
                  }
              });
    }
}

std::vector<uint32_t> Graph::sources_of(uint32_t node) const {
    std::vector<uint32_t> sources;
    for (const Port port : nodes_[node].inputs) {
        if (port.is_node()) {
            sources.push_back(port.node);
        }
    }
    for (const auto& [index, source] : nodes_[node].driven) {
        sources.push_back(index_of(source.node));
    }
    return sources;
}

void Graph::sort() {
    std::vector<uint32_t> waiting_for(nodes_.size(), 0);
    std::vector<std::vector<uint32_t>> readers(nodes_.size());
    std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> ready;
    for (uint32_t i = 0; i < nodes_.size(); ++i) {
        for (const uint32_t source : sources_of(i)) {
            readers[source].push_back(i);
            ++waiting_for[i];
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
        const std::vector<uint32_t> sources = sources_of(node);
        return *std::ranges::find_if(sources,
                                     [&](uint32_t source) { return waiting_for[source] > 0; });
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
