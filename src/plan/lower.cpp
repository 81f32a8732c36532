#include "plan/lower.h"

#include "core/error.h"
#include "core/limits.h"

#include <algorithm>

namespace pxw::plan {
namespace {

using graph::Graph;
using graph::Node;
using graph::Port;

enum class Role : uint8_t { Runs, PassesInput, Dropped };

/// Prunes: what is disabled, what hangs from it, and what feeds no wanted output.
std::vector<Role> find_roles(const Graph& graph, const std::vector<bool>& wanted) {
    const std::vector<Node>& nodes = graph.nodes();
    std::vector<Role> roles(nodes.size(), Role::Runs);
    const auto is_dropped = [&](Port port) {
        return port.is_node() && roles[port.node] == Role::Dropped;
    };
    for (const uint32_t i : graph.order()) {
        const Node& node = nodes[i];
        if (!node.branch_enabled() ||
            (node.inputs.empty() ? !node.enabled() : is_dropped(node.inputs[0]))) {
            roles[i] = Role::Dropped;
        } else if (std::ranges::any_of(node.inputs, is_dropped) ||
                   (!node.enabled() && !node.filter->is_point)) {
            roles[i] = Role::PassesInput;
        }
    }

    std::vector<bool> needed(nodes.size(), false);
    const auto need = [&](Port port) {
        if (port.is_node()) {
            needed[port.node] = true;
        }
    };
    for (size_t i = 0; i < wanted.size(); ++i) {
        need(wanted[i] ? graph.outputs()[i] : Port{});
    }
    for (auto i = graph.order().rbegin(); i != graph.order().rend(); ++i) {
        if (!needed[*i]) {
            roles[*i] = Role::Dropped;
        } else if (roles[*i] == Role::Runs) {
            std::ranges::for_each(nodes[*i].inputs, need);
        } else if (roles[*i] == Role::PassesInput) {
            need(nodes[*i].inputs[0]);
        }
    }
    return roles;
}

/// A composite's body, with the values that the composite passes on.
Graph with_passed_values(Graph body, const Block& block) {
    for (uint32_t i = 0; i < body.nodes().size(); ++i) {
        Node& node = body.node(i);
        for (const auto& [index, source] : node.passed) {
            graph::Numbers numbers = graph::read_value(source, block);
            const glsl::Parameter& target = node.parameter(index);
            if (target.variable.array_length > 0 && !target.count_place) {
                numbers.resize(std::max<size_t>(numbers.size(), target.variable.words()));
            }
            node.set(index, std::move(numbers));
        }
    }
    return body;
}

class GraphLowering {
public:
    /// `composite` is the block of the composite whose body this is; null for the user's graph.
    GraphLowering(PipelineBuilder& builder, const Graph& graph, std::span<const EdgeId> inputs,
                  const Block* composite)
        : builder_(builder), graph_(graph), inputs_(inputs), composite_(composite),
          results_(graph.nodes().size()) {}

    std::vector<EdgeId> lower(const std::vector<bool>& wanted) {
        const std::vector<Role> roles = find_roles(graph_, wanted);
        for (const uint32_t i : graph_.order()) {
            const Node& node = graph_.nodes()[i];
            if (composite_ == nullptr) {
                builder_.serve_node(i);
            }
            results_[i].assign(node.output_count(), none);
            if (roles[i] != Role::Dropped) {
                about([&] { return node.title(); },
                      [&] { results_[i] = lower_node(node, roles[i]); });
            }
        }
        std::vector<EdgeId> outputs(wanted.size(), none);
        for (size_t i = 0; i < wanted.size(); ++i) {
            const Port port = graph_.outputs()[i];
            outputs[i] = wanted[i] ? edge_at(port) : none;
            if (wanted[i] && outputs[i] == none && !port.is_node()) {
                fail(PXW_ERROR_GRAPH, "the graph's input {} was not given", port.index);
            }
        }
        return outputs;
    }

private:
    [[nodiscard]] EdgeId edge_at(Port port) const {
        if (port.is_node()) {
            return results_[port.node][port.index];
        }
        return port.index < inputs_.size() ? inputs_[port.index] : none;
    }

    [[nodiscard]] EdgeId input_of(const Node& node, size_t index) const {
        const EdgeId edge = edge_at(node.inputs[index]);
        if (edge == none) {
            const glsl::Input& info = node.input_info()[index];
            fail(PXW_ERROR_GRAPH,
                 "its input '{}' is missing: the graph's input {} was not given{}{}", info.name,
                 node.inputs[index].index, info.description.empty() ? "" : ". ", info.description);
        }
        return edge;
    }

    std::vector<EdgeId> lower_node(const Node& node, Role role) {
        try {
            if (role == Role::Runs) {
                const StageId first_stage = builder_.next_stage();
                std::vector<EdgeId> results = run_repeatedly(node);
                const bool can_change = composite_ == nullptr ||
                                        node.passed.contains(node.amount_index()) ||
                                        !node.enabled() || node.amount() != 1;
                return can_change && !node.inputs.empty()
                           ? mixed_with_input(node, results, first_stage)
                           : results;
            }
        } catch (const Error&) {
            // A bypassed point filter is planned only so that enabling it compiles nothing.
            if (node.enabled()) {
                throw;
            }
        }
        return std::vector(node.output_count(), input_of(node, 0));
    }

    std::vector<EdgeId> run_repeatedly(const Node& node) {
        std::vector<EdgeId> inputs;
        for (size_t i = 0; i < node.inputs.size(); ++i) {
            inputs.push_back(input_of(node, i));
        }
        std::vector<EdgeId> results = run(node, inputs);
        const auto repeats = static_cast<int64_t>(node.values[node.repeat_index()][0]);
        if (repeats > limits::stages) {
            fail(PXW_ERROR_LIMIT, "{} repeats are over the limit of {}", repeats, limits::stages);
        }
        for (int64_t done = 1; done < repeats && !inputs.empty(); ++done) {
            inputs[0] = results[0];
            results = run(node, inputs);
        }
        return results;
    }

    std::vector<EdgeId> run(const Node& node, const std::vector<EdgeId>& inputs) {
        const graph::Filter& filter = *node.filter;
        if (node.is_self) {
            return builder_.add_filter(filter, *composite_, inputs);
        }
        const Block block = builder_.make_block(filter, node.values, inputs);
        if (!filter.is_composite()) {
            return builder_.add_filter(filter, block, inputs);
        }
        const Graph body = with_passed_values(filter.body, block);
        std::vector<EdgeId> results = GraphLowering(builder_, body, inputs, &block)
                                          .lower(std::vector(body.outputs().size(), true));
        if (std::ranges::count(results, none) > 0) {
            fail(PXW_ERROR_FILTER, "its graph disables the branch of one of its outputs");
        }
        return results;
    }

    /// The results take the first input's alpha form, so that a bypass changes nothing after it.
    std::vector<EdgeId> mixed_with_input(const Node& node, std::vector<EdgeId> results,
                                         StageId first_stage) {
        const EdgeId original = input_of(node, 0);
        const Edge before = builder_.edge(original);
        bool always_alike = true;
        bool same_size = true;
        bool same_format = true;
        bool same_depth = true;
        for (EdgeId& result : results) {
            result = builder_.with_alpha(result, before.alpha);
            const Edge after = builder_.edge(result);
            same_size = same_size && builder_.size_of(result) == builder_.size_of(original);
            same_format = same_format && (!after.exact || after.sample == before.sample);
            same_depth =
                same_depth && after.sample == before.sample && after.bounded == before.bounded;
            always_alike = always_alike && after.size == before.size && same_format;
        }
        if (always_alike && (node.enabled() || same_depth)) {
            const float amount = node.enabled() ? static_cast<float>(node.amount()) : 0;
            return builder_.add_mix(original, results, amount,
                                    node.filter->is_point ? first_stage : none);
        }
        if (!node.enabled()) {
            return std::vector(results.size(), original);
        }
        if (node.amount() == 1) {
            return results;
        }
        if (!same_size || !same_format) {
            fail(PXW_ERROR_GRAPH,
                 "'amount' mixes a result with the first input, and here their {} differ",
                 same_size ? "formats" : "sizes");
        }
        return builder_.add_mix(original, results, static_cast<float>(node.amount()), none);
    }

    PipelineBuilder& builder_;
    const Graph& graph_;
    std::span<const EdgeId> inputs_;
    const Block* composite_;
    std::vector<std::vector<EdgeId>> results_;
};

} // namespace

Lowered lower(const Graph& graph, std::span<const FrameShape> inputs,
              std::span<const std::optional<FrameShape>> outputs, Assumptions assumptions,
              BlockMaker& blocks) {
    if (inputs.size() > graph.input_count()) {
        fail(PXW_ERROR_GRAPH, "the graph reads {}, and was given {}",
             count_of(graph.input_count(), "input"), inputs.size());
    }
    if (outputs.size() != graph.outputs().size()) {
        fail(PXW_ERROR_GRAPH, "the graph has {}, and was given {}",
             count_of(graph.outputs().size(), "output"), outputs.size());
    }

    PipelineBuilder builder(blocks, assumptions);
    std::vector<EdgeId> input_edges;
    for (const FrameShape& input : inputs) {
        input_edges.push_back(builder.add_input(input));
    }
    std::vector<bool> wanted;
    for (const auto& output : outputs) {
        wanted.push_back(output.has_value());
    }
    const std::vector<EdgeId> edges =
        GraphLowering(builder, graph, input_edges, nullptr).lower(wanted);

    for (size_t i = 0; i < edges.size(); ++i) {
        const Port source = graph.outputs()[i];
        builder.serve_node(none);
        const auto subject = [&] {
            return fmt::format("output {}{}", i,
                               source.is_node() ? ", from " + graph.nodes()[source.node].title()
                                                : "");
        };
        about(subject, [&] {
            const FrameShape shape = outputs[i].value_or(FrameShape{});
            if (edges[i] != none && shape.format != 0 && shape.size != builder.size_of(edges[i])) {
                const Size size = builder.size_of(edges[i]);
                fail(PXW_ERROR_FRAME, "the picture is {}x{}, and the frame for it is {}x{}",
                     size.width, size.height, shape.size.width, shape.size.height);
            }
            builder.add_output(edges[i], shape);
        });
    }
    return builder.finish();
}

} // namespace pxw::plan
