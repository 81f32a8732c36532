#include "plan/lower.h"

#include "core/error.h"
#include "core/limits.h"
#include "plan/roles.h"

#include <algorithm>

namespace pxw::plan {
namespace {

using graph::Graph;
using graph::Node;
using graph::Port;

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

std::string subject_of(const Node& node) {
    std::vector<std::string> driven;
    driven.reserve(node.driven.size());
    for (const auto& [index, source] : node.driven) {
        driven.push_back(node.parameter(index).variable.name + '=' + source.text());
    }
    return driven.empty() ? node.title()
                          : fmt::format("{} with {}", node.title(), join(driven, ", "));
}

/// The feeds that follow a composite's variable into a parameter of one of its nodes.
std::vector<Feed> passed_feeds(const glsl::Parameter& source, const glsl::Parameter& target,
                               std::span<const Feed> feeds) {
    std::vector<Feed> passed;
    const auto pass = [&](std::optional<uint32_t> from, std::optional<uint32_t> to,
                          glsl::Interval limits) {
        if (const auto feed = std::ranges::find(feeds, from, &Feed::place);
            to && feed != feeds.end()) {
            limits = {std::max(limits.low, feed->limits.low),
                      std::min(limits.high, feed->limits.high)};
            passed.push_back({*to, feed->words, feed->edge, feed->first_pixel, limits});
        }
    };
    pass(source.variable.place, target.variable.place, target.limits);
    pass(source.count_place, target.count_place, {});
    pass(source.is_set_place, target.is_set_place, {});
    return passed;
}

class GraphLowering {
public:
    /// `composite` is the settings of the composite whose body this is; null for the user's graph.
    GraphLowering(PipelineBuilder& builder, const Graph& graph, std::span<const EdgeId> inputs,
                  const Settings* composite)
        : builder_(builder), graph_(graph), inputs_(inputs), composite_(composite),
          made_(graph.nodes().size()) {}

    std::vector<EdgeId> lower(const std::vector<bool>& wanted) {
        const std::vector<Role> roles = find_roles(graph_, inputs_, wanted, composite_ == nullptr);
        for (const uint32_t i : graph_.order()) {
            const Node& node = graph_.nodes()[i];
            if (composite_ == nullptr) {
                builder_.serve_node(i, node.name);
            }
            check_passed_feeds(node);
            made_[i].assign(node.output_count(), none);
            if (roles[i] != Role::Dropped) {
                about([&] { return subject_of(node); },
                      [&] {
                          made_[i] = lower_node(node, roles[i]);
                          note_results(i);
                      });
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
            return made_[port.node][port.index];
        }
        return port != Port{} && port.index < inputs_.size() ? inputs_[port.index] : none;
    }

    [[nodiscard]] EdgeId input_of(const Node& node, size_t index) const {
        const EdgeId edge = edge_at(node.inputs[index]);
        const glsl::Input& info = node.input_info()[index];
        if (edge == none && !info.is_optional) {
            fail(PXW_ERROR_GRAPH,
                 "its input '{}' is missing: the graph's input {} was not given{}{}", info.name,
                 node.inputs[index].index, info.description.empty() ? "" : ". ", info.description);
        }
        return edge;
    }

    [[nodiscard]] std::optional<Found> result_of(uint32_t node, uint32_t index) const {
        const Node& source = graph_.nodes()[node];
        if (made_[node].size() == source.output_count()) {
            return std::nullopt;
        }
        return Found{made_[node][source.output_count() + index], &source.results()[index], node};
    }

    void note_results(uint32_t node) {
        for (uint32_t i = 0; i < graph_.nodes()[node].results().size(); ++i) {
            if (const auto found = result_of(node, i)) {
                builder_.check_result(*found);
                if (composite_ == nullptr) {
                    builder_.add_report(*found);
                }
            }
        }
    }

    /// Also for a node that does not run, since a feed may be what should enable it.
    void check_passed_feeds(const Node& node) const {
        for (const auto& [index, source] : node.passed) {
            if (!node.can_be_driven(index) &&
                !passed_feeds(source, node.parameter(index), composite_->feeds).empty()) {
                fail(PXW_ERROR_PARAMETER, "a result cannot drive what shapes the kernels");
            }
        }
    }

    /// None if the host knows the parameter's value, as when its driver is disabled.
    std::vector<Feed> feeds_of(const Node& node, uint32_t index) {
        if (const auto name = node.driven.find(index); name != node.driven.end()) {
            const uint32_t driver = graph_.index_of(name->second.node);
            const auto found =
                result_of(driver, graph_.nodes()[driver].result_index(name->second.result));
            return found ? builder_.add_drive(*found, node.parameter(index)) : std::vector<Feed>();
        }
        const auto source = node.passed.find(index);
        if (source == node.passed.end()) {
            return {};
        }
        return passed_feeds(source->second, node.parameter(index), composite_->feeds);
    }

    std::vector<EdgeId> lower_node(const Node& node, Role role) {
        try {
            if (role == Role::Runs) {
                return run_and_mix(node);
            }
        } catch (const Error&) {
            // A bypassed point filter is planned only so that enabling it compiles nothing.
            if (node.enabled()) {
                throw;
            }
        }
        return std::vector(node.output_count(), input_of(node, 0));
    }

    std::vector<EdgeId> run_and_mix(const Node& node) {
        const StageId first_stage = builder_.next_stage();
        std::vector<Feed> feeds;
        for (uint32_t i = 0; i < node.parameter_count(); ++i) {
            if (i != node.amount_index()) {
                std::ranges::copy(feeds_of(node, i), std::back_inserter(feeds));
            }
        }
        std::vector<Feed> amount =
            node.enabled() ? feeds_of(node, node.amount_index()) : std::vector<Feed>();
        std::vector<EdgeId> made = run_repeatedly(node, feeds);
        // A mix in waiting would cost a pass between compute kernels, and whole numbers their bits.
        const bool keeps_words =
            node.filter->program.compute || is_whole_number(builder_.edge(made[0]).sample);
        const bool can_change = (composite_ == nullptr && !keeps_words) ||
                                node.passed.contains(node.amount_index()) || !amount.empty() ||
                                !node.enabled() || node.amount() != 1;
        if (can_change && !node.inputs.empty() && input_of(node, 0) != none) {
            const std::vector pictures(made.begin(), made.begin() + node.output_count());
            std::ranges::copy(mixed_with_input(node, pictures, std::move(amount), first_stage),
                              made.begin());
        }
        return made;
    }

    std::vector<EdgeId> run_repeatedly(const Node& node, const std::vector<Feed>& feeds) {
        std::vector<EdgeId> inputs;
        inputs.reserve(node.inputs.size());
        for (size_t i = 0; i < node.inputs.size(); ++i) {
            inputs.push_back(input_of(node, i));
        }
        for (size_t i = 0; !node.is_self && i < node.filter->pictures.size(); ++i) {
            inputs.push_back(builder_.add_constant(node.filter->pictures[i]));
        }
        std::vector<EdgeId> results = run(node, feeds, inputs);
        const auto repeats = static_cast<int64_t>(node.values[node.repeat_index()][0]);
        if (repeats > limits::stages) {
            fail(PXW_ERROR_LIMIT, "{} repeats are over the limit of {}", repeats, limits::stages);
        }
        for (int64_t done = 1; done < repeats && !inputs.empty(); ++done) {
            inputs[0] = results[0];
            results = run(node, feeds, inputs);
        }
        return results;
    }

    std::vector<EdgeId> run(const Node& node, const std::vector<Feed>& feeds,
                            const std::vector<EdgeId>& inputs) {
        const graph::Filter& filter = *node.filter;
        if (node.is_self) {
            return builder_.add_filter(filter, *composite_, inputs);
        }
        if (!filter.passes.empty()) {
            return builder_.add_passes(filter, node.values, feeds, inputs);
        }
        Settings settings = builder_.set_up(filter, node.values, feeds, inputs);
        if (filter.native) {
            return builder_.add_native(node, std::move(settings), inputs);
        }
        if (!filter.is_composite()) {
            return builder_.add_filter(filter, std::move(settings), inputs);
        }
        builder_.count_spelt_out(filter.body.nodes().size());
        Graph body = with_passed_values(filter.body, settings.block);
        builder_.freeze(body);
        std::vector<EdgeId> results = GraphLowering(builder_, body, inputs, &settings)
                                          .lower(std::vector(body.outputs().size(), true));
        if (std::ranges::count(results, none) > 0) {
            fail(PXW_ERROR_FILTER, "its graph disables the branch of one of its outputs");
        }
        return results;
    }

    /// The results take the first input's alpha form, so that a bypass changes nothing after it.
    std::vector<EdgeId> mixed_with_input(const Node& node, std::vector<EdgeId> results,
                                         std::vector<Feed> amount_feeds, StageId first_stage) {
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
            same_format = same_format && (!after.exact || after.format() == before.format()) &&
                          (after.transfer == before.transfer || after.transfer == 0) &&
                          (after.primaries == before.primaries || after.primaries == 0 ||
                           before.primaries == 0);
            same_depth =
                same_depth && after.sample == before.sample && after.bounded == before.bounded;
            always_alike = always_alike && after.size == before.size &&
                           after.alpha == before.alpha && same_format;
        }
        if (always_alike && (node.enabled() || same_depth)) {
            const float amount = node.enabled() ? static_cast<float>(node.amount()) : 0;
            const bool can_skip = node.filter->is_point && amount_feeds.empty();
            return builder_.add_mix(original, results, amount, std::move(amount_feeds),
                                    can_skip ? first_stage : none);
        }
        if (!node.enabled()) {
            return std::vector(results.size(), original);
        }
        if (node.amount() == 1 && amount_feeds.empty()) {
            return results;
        }
        if (!same_size || !same_format) {
            fail(PXW_ERROR_GRAPH,
                 "'amount' mixes a result with the first input, and here their {} differ",
                 same_size ? "formats" : "sizes");
        }
        return builder_.add_mix(original, results, static_cast<float>(node.amount()),
                                std::move(amount_feeds), none);
    }

    PipelineBuilder& builder_;
    const Graph& graph_;
    std::span<const EdgeId> inputs_;
    const Settings* composite_;
    std::vector<std::vector<EdgeId>> made_; ///< Each node's pictures and, if it ran, its results.
};

} // namespace

Lowered lower(const Graph& graph, std::span<const FrameShape> inputs,
              std::span<const Tags> input_tags, std::span<const std::optional<FrameShape>> outputs,
              Assumptions assumptions, BlockMaker& blocks) {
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
    input_edges.reserve(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
        input_edges.push_back(builder.add_input(inputs[i], input_tags[i]));
    }
    std::vector<bool> wanted;
    for (const auto& output : outputs) {
        wanted.push_back(output.has_value());
    }
    std::optional<Graph> frozen;
    if (graph.has_keyframes()) {
        builder.freeze(frozen.emplace(graph));
    }
    const std::vector<EdgeId> edges =
        GraphLowering(builder, frozen ? *frozen : graph, input_edges, nullptr).lower(wanted);

    for (size_t i = 0; i < edges.size(); ++i) {
        const Port source = graph.outputs()[i];
        builder.serve_node(none, "");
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
    Lowered lowered = builder.finish();
    for (const Node& node : graph.nodes()) {
        if (node.filter->is_loaded) {
            lowered.pipeline.loaded_filters.push_back(node.filter);
        }
    }
    return lowered;
}

} // namespace pxw::plan
