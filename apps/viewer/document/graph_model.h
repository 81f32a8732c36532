#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace viewer {

/// One output of a node or, with no node, one of the graph's inputs.
struct Port {
    std::string node;
    uint32_t index = 0;

    auto operator<=>(const Port&) const = default;
};

/// Keys and values, as in graph text but not quoted.
using Settings = std::map<std::string, std::string>;

struct Node {
    std::string name = {};
    std::string filter = {};
    Settings loading = {}; ///< `file` and the like. A path is absolute.
    std::vector<Port> inputs = {};
    Settings values = {}; ///< Those that are not the defaults.

    /// Names its filter, as pxw_filter_describe takes it.
    [[nodiscard]] std::string call() const;
    [[nodiscard]] bool is_off(const std::string& key) const;

    bool operator==(const Node&) const = default;
};

/// A graph as plain data, so that changing it reads no file and compiles nothing.
struct GraphModel {
    std::vector<Node> nodes;
    std::vector<Port> outputs = {Port{}};

    /// Null if there is none.
    [[nodiscard]] const Node* find(const std::string& name) const;
    /// Throws if there is none.
    [[nodiscard]] Node& at(const std::string& name);
    [[nodiscard]] uint32_t input_count() const;
    /// The nodes whose pictures or results it reads.
    [[nodiscard]] std::vector<std::string> sources_of(const Node& node) const;
    /// The first node that has this one as its first input, or null.
    [[nodiscard]] const Node* follower_of(const std::string& name) const;
    [[nodiscard]] bool has_cycle() const;
    /// Whether they differ in values alone.
    [[nodiscard]] bool has_structure_of(const GraphModel& other) const;

    /// Puts a node between `port` and all that read it, and gives its name. `port` becomes its
    /// first input, if it has any.
    std::string insert(Node node, const Port& port);
    /// What read the node reads its first input instead, and what it drove gets its default.
    void remove(const std::string& name);
    /// With no node, `index` is one of the graph's outputs.
    void connect(const Port& source, const std::string& node, uint32_t index);
    /// Takes a node out of its chain and puts it in after `port`.
    void move_after(const std::string& name, const Port& port);

    bool operator==(const GraphModel&) const = default;

private:
    template <typename Visit> void for_each_link(const Visit& visit);
    void splice_in(Node& node, const Port& port);
};

} // namespace viewer
