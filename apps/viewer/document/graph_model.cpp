#include "document/graph_model.h"

#include "document/values.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace viewer {
namespace {

/// A loaded filter's node is named after its file.
std::string suggested_name(const Node& node) {
    const auto file = node.loading.find("file");
    std::string name =
        file == node.loading.end() ? "" : std::filesystem::path(file->second).stem().string();
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    std::ranges::replace_if(
        name, [&](char c) { return !is_letter(c) && (c < '0' || c > '9'); }, '_');
    constexpr size_t longest = 32;
    return !name.empty() && is_letter(name[0]) ? name.substr(0, longest) : node.filter;
}

Port first_input_of(const Node& node) { return node.inputs.empty() ? Port{} : node.inputs[0]; }

} // namespace

std::string Node::call() const {
    std::string text = filter;
    char separator = '=';
    for (const auto& [key, value] : loading) {
        text += std::exchange(separator, ':') + key + "=" + pixweld::quote(value);
    }
    return text;
}

bool Node::is_off(const std::string& key) const {
    const auto value = values.find(key);
    return value != values.end() && value->second == "false";
}

const Node* GraphModel::find(const std::string& name) const {
    const auto found = std::ranges::find(nodes, name, &Node::name);
    return found != nodes.end() ? &*found : nullptr;
}

Node& GraphModel::at(const std::string& name) {
    const auto found = std::ranges::find(nodes, name, &Node::name);
    if (found == nodes.end()) {
        throw std::runtime_error("the graph has no node '" + name + "'");
    }
    return *found;
}

uint32_t GraphModel::input_count() const {
    uint32_t count = 0;
    const auto cover = [&](const std::vector<Port>& ports) {
        for (const Port& port : ports) {
            count = std::max(count, port.node.empty() ? port.index + 1 : 0);
        }
    };
    cover(outputs);
    for (const Node& node : nodes) {
        cover(node.inputs);
    }
    return count;
}

std::vector<std::string> GraphModel::sources_of(const Node& node) const {
    std::vector<std::string> sources;
    sources.reserve(node.inputs.size() + node.values.size());
    for (const Port& port : node.inputs) {
        sources.push_back(port.node);
    }
    for (const auto& [key, value] : node.values) {
        sources.push_back(driver_of(value));
    }
    std::erase_if(sources, [&](const std::string& name) { return find(name) == nullptr; });
    return sources;
}

const Node* GraphModel::follower_of(const std::string& name) const {
    const auto found = std::ranges::find_if(
        nodes, [&](const Node& node) { return first_input_of(node).node == name; });
    return found != nodes.end() ? &*found : nullptr;
}

bool GraphModel::has_cycle() const {
    std::set<std::string> sorted;
    const auto is_sorted = [&](const std::string& name) { return sorted.contains(name); };
    for (size_t before = SIZE_MAX; std::exchange(before, sorted.size()) != sorted.size();) {
        for (const Node& node : nodes) {
            if (!is_sorted(node.name) && std::ranges::all_of(sources_of(node), is_sorted)) {
                sorted.insert(node.name);
            }
        }
    }
    return sorted.size() != nodes.size();
}

bool GraphModel::has_structure_of(const GraphModel& other) const {
    return outputs == other.outputs &&
           std::ranges::equal(nodes, other.nodes, [](const Node& a, const Node& b) {
               return a.name == b.name && a.filter == b.filter && a.loading == b.loading &&
                      a.inputs == b.inputs;
           });
}

template <typename Visit> void GraphModel::for_each_link(const Visit& visit) {
    for (Node& node : nodes) {
        std::ranges::for_each(node.inputs, visit);
    }
    std::ranges::for_each(outputs, visit);
}

void GraphModel::splice_in(Node& node, const Port& port) {
    std::vector<Port> inputs = node.inputs;
    for_each_link([&](Port& link) { link = link == port ? Port{node.name} : link; });
    if (!inputs.empty()) {
        inputs[0] = port;
    }
    node.inputs = inputs;
}

std::string GraphModel::insert(Node node, const Port& port) {
    const std::string base = suggested_name(node);
    node.name = base;
    for (int suffix = 2; find(node.name) != nullptr; ++suffix) {
        node.name = base + "_" + std::to_string(suffix);
    }
    // In the order of the chain, graph text needs no labels.
    const auto before = std::ranges::find(nodes, port.node, &Node::name);
    Node& added =
        *nodes.insert(before != nodes.end() ? before + 1 : nodes.begin(), std::move(node));
    splice_in(added, port);
    return added.name;
}

void GraphModel::remove(const std::string& name) {
    const Port source = first_input_of(at(name));
    for_each_link([&](Port& link) { link = link.node == name ? source : link; });
    for (Node& node : nodes) {
        std::erase_if(node.values,
                      [&](const auto& item) { return driver_of(item.second) == name; });
    }
    nodes.erase(std::ranges::find(nodes, name, &Node::name));
}

void GraphModel::connect(const Port& source, const std::string& node, uint32_t index) {
    std::vector<Port>& links = node.empty() ? outputs : at(node).inputs;
    links.resize(std::max<size_t>(links.size(), index + 1));
    links[index] = source;
}

void GraphModel::move_after(const std::string& name, const Port& port) {
    Node node = at(name);
    if (port.node == name || port == first_input_of(node)) {
        return;
    }
    for_each_link([&](Port& link) { link = link == Port{name} ? first_input_of(node) : link; });
    nodes.erase(std::ranges::find(nodes, name, &Node::name));
    const auto before = std::ranges::find(nodes, port.node, &Node::name);
    splice_in(*nodes.insert(before != nodes.end() ? before + 1 : nodes.begin(), node), port);
}

} // namespace viewer
