#pragma once

#include "graph/keyframes.h"

#include <map>
#include <memory>

namespace pxw::graph {

struct Filter;
using FilterPtr = std::shared_ptr<const Filter>;

/// One output of a node, or one of the graph's inputs.
struct Port {
    static constexpr uint32_t graph_input = UINT32_MAX;
    static constexpr uint32_t unconnected = UINT32_MAX - 1;

    uint32_t node = unconnected;
    uint32_t index = 0;

    [[nodiscard]] bool is_node() const { return node < unconnected; }
    bool operator==(const Port&) const = default;
    bool operator<(const Port& other) const {
        return std::pair(node, index) < std::pair(other.node, other.index);
    }
};

/// `@node.result`.
struct ResultName {
    std::string node;
    std::string result;

    [[nodiscard]] std::string text() const { return '@' + node + '.' + result; }
};

struct Node {
    std::string name;
    FilterPtr filter;     ///< It does not own the composite that it is the `self` of.
    bool is_self = false; ///< In a composite: the composite's own apply().
    std::vector<Port> inputs;
    /// One for each of parameter_count().
    std::vector<Numbers> values;
    /// In a composite: the parameters that take one of the composite's variables.
    std::map<uint32_t, glsl::Parameter> passed;
    /// The parameters that take another node's result. Their values are the defaults.
    std::map<uint32_t, ResultName> driven;
    /// The parameters that change with time. Their values are those of their first keyframes.
    std::map<uint32_t, std::shared_ptr<const Keyframes>> animated;
    /// The runner's instance of each native filter in it. All states of the graph share them.
    using Instances = std::map<std::pair<std::string, uint32_t>, std::shared_ptr<void>>;
    std::shared_ptr<Instances> instances = std::make_shared<Instances>();

    /// The filter's parameters, then the keys that every node has.
    [[nodiscard]] uint32_t parameter_count() const;
    [[nodiscard]] const glsl::Parameter& parameter(uint32_t index) const;
    /// Throws if there is none.
    [[nodiscard]] uint32_t parameter_index(std::string_view key) const;
    [[nodiscard]] uint32_t amount_index() const;
    [[nodiscard]] uint32_t repeat_index() const;

    [[nodiscard]] bool enabled() const;
    [[nodiscard]] bool branch_enabled() const;
    [[nodiscard]] double amount() const;

    /// Without the optional ones at the end that are not connected.
    [[nodiscard]] std::span<const Port> connected_inputs() const;
    [[nodiscard]] std::span<const glsl::Input> input_info() const;
    [[nodiscard]] uint32_t output_count() const;
    [[nodiscard]] std::span<const glsl::Result> results() const;
    /// Throws if there is none.
    [[nodiscard]] uint32_t result_index(std::string_view result) const;
    /// "node 'soft' (gaussian_blur)", for messages.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] std::string title_of(uint32_t parameter_index) const;

    /// Whether it can change with no new plan, and so on the device.
    [[nodiscard]] bool can_be_driven(uint32_t index) const;
    /// `text` is a value, keyframes or a result's name.
    void set(uint32_t index, std::string_view text);
    void set(uint32_t index, Numbers numbers);
    void set(uint32_t index, Keyframes keyframes);
};

/// Nodes and how they are joined. After any change of structure, complete() it.
class Graph {
public:
    [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
    [[nodiscard]] Node& node(uint32_t index) { return nodes_[index]; }
    /// Throws if there is none.
    [[nodiscard]] uint32_t index_of(std::string_view name) const;
    [[nodiscard]] const std::vector<Port>& outputs() const { return outputs_; }
    [[nodiscard]] uint32_t input_count() const { return input_count_; }
    /// Later inputs are read only as optional ones.
    [[nodiscard]] uint32_t required_input_count() const { return required_input_count_; }
    /// Whether nodes read this input, and all as a table.
    [[nodiscard]] bool is_table(uint32_t input) const;
    /// The nodes whose pictures or results it reads.
    [[nodiscard]] std::vector<uint32_t> sources_of(uint32_t node) const;
    /// Every node, after those that it reads.
    [[nodiscard]] const std::vector<uint32_t>& order() const { return order_; }

    [[nodiscard]] bool has_keyframes() const;
    /// Replaces all keyframes with the values that they have at this time.
    void freeze(double seconds);

    /// Keeps a name from being given to an unnamed node.
    void reserve_name(const std::string& name);
    /// An empty name asks for one made from the filter's.
    uint32_t add_node(const Filter& filter, std::string name, bool is_self = false);
    void remove_node(uint32_t index);
    void connect(Port from, uint32_t node, uint32_t input);
    void connect_output(Port from, uint32_t output);
    void remove_output(uint32_t output);
    /// Makes an output of each port that no node reads, unless its node's results are read; or of
    /// input 0 if there are no nodes.
    void output_loose_ends();

    /// Refuses a missing input or output and a cycle, and puts the nodes in order.
    void complete();

private:
    void check_port(Port port) const;
    void check_driven(const Node& node) const;

    void sort();
    [[noreturn]] void refuse_cycle(const std::vector<uint32_t>& waiting_for) const;

    std::vector<Node> nodes_;
    std::vector<Port> outputs_;
    std::vector<uint32_t> order_;
    size_t number_count_ = 0;
    uint32_t input_count_ = 0;
    uint32_t required_input_count_ = 0;
    /// A node's index, or Port::unconnected for a name that is only reserved.
    std::map<std::string, uint32_t, std::less<>> names_;
    std::map<std::string, uint32_t> last_suffix_;
};

/// Throws if a graph cannot have so many.
void check_node_count(size_t count);
/// Whether a node or a filter can have this name.
bool is_name(std::string_view name);
/// Throws if not.
void check_name(std::string_view name);
/// Whether every node has this key, so that no filter can.
bool is_common_key(std::string_view name);

} // namespace pxw::graph
