#include "../../src/os/parse_number.h"
#include "engine.h"
#include "errors.h"
#include "nearest_name.h"
#include "param_values.h"
#include "sheet_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace cli {
namespace {

/// NODE.KEY=VALUES, of which only one name is needed.
struct SweepText {
    std::string name;
    std::optional<std::string> key;
    std::optional<std::string> values;
};

SweepText split_sweep(const std::string& text) {
    const size_t equals = text.find('=');
    const std::string names = text.substr(0, equals);
    const size_t dot = names.find('.');
    if (names.empty() || dot == 0 || names.ends_with('.') || text.ends_with('=')) {
        fail_usage("--sweep: '{}' is not NODE.KEY, NODE.KEY=A,B,C or NODE.KEY=FROM..TO", text);
    }
    const auto after = [](const std::string& whole, size_t mark) {
        return mark != std::string::npos ? std::optional(whole.substr(mark + 1)) : std::nullopt;
    };
    return {names.substr(0, dot), after(names, dot), after(text, equals)};
}

struct NodeParam {
    std::string node;
    pxw_param_info param;

    [[nodiscard]] std::string full_name() const { return node + "." + param.name; }
};

pxw_param_info common_key(const char* name, const char* type) {
    pxw_param_info param = PXW_INIT(pxw_param_info);
    param.name = name;
    param.type = type;
    param.max_elements = 1;
    param.range_max = 1;
    return param;
}

/// Each node's own parameters, and then the keys that every node has.
std::vector<NodeParam> list_params(const pixweld::Context& context, const pixweld::Graph& graph) {
    std::vector<NodeParam> params;
    for (const pixweld::Graph::Node& node : graph.nodes()) {
        const pxw_filter_info& filter = pixweld::describe_filter(node.filter, context.get());
        for (const pxw_param_info* param : std::span(filter.params, filter.param_count)) {
            params.push_back({node.name, *param});
        }
        params.push_back({node.name, common_key("amount", "float")});
        params.push_back({node.name, common_key("enable", "bool")});
        params.push_back({node.name, common_key("enable_branch", "bool")});
    }
    return params;
}

/// A name alone is a key that only one node has, or else a node, for its first parameter.
NodeParam find_param(const std::vector<NodeParam>& params, const SweepText& sweep) {
    const std::string wanted = sweep.key ? sweep.name + "." + *sweep.key : sweep.name;
    std::vector<const NodeParam*> found;
    std::vector<std::string> found_names;
    std::vector<std::string> spellings;
    for (const NodeParam& one : params) {
        if (wanted == one.full_name() || wanted == one.param.name) {
            found.push_back(&one);
            found_names.push_back(one.full_name());
        }
        spellings.insert(spellings.end(), {one.full_name(), one.param.name, one.node});
    }
    if (found.size() > 1) {
        fail_usage("--sweep: '{}' may be {}; name the node too", wanted,
                   fmt::join(found_names, " or "));
    }
    if (!found.empty()) {
        return *found.front();
    }
    if (const auto node = std::ranges::find(params, wanted, &NodeParam::node);
        node != params.end()) {
        return *node;
    }
    fail(PXW_ERROR_ARGUMENT, "the graph has no node or parameter named '{}'; {}", wanted,
         suggest_name(wanted, spellings, "'pixweld filters NAME' lists a filter's parameters"));
}

std::vector<std::string> split_at_commas(const std::string& text) {
    std::vector<std::string> parts(1);
    for (const char c : text) {
        if (c == ',') {
            parts.emplace_back();
        } else if (c != ' ' || !parts.back().empty()) {
            parts.back() += c;
        }
    }
    return parts;
}

std::vector<std::string> values_in_range(const NodeParam& swept, std::string_view text,
                                         uint32_t steps) {
    const size_t dots = text.find("..");
    double first = 0;
    double last = 0;
    // 0...1 would be read as 0 to 0.1.
    if (text.substr(dots).starts_with("...") ||
        !pxw::os::read_number(text.substr(0, dots), first) ||
        !pxw::os::read_number(text.substr(dots + 2), last) || !std::isfinite(last - first)) {
        fail_usage("--sweep: '{}' is not a range of numbers, such as 0.5..2", text);
    }
    return spaced_values(swept.param, first, last, steps);
}

std::vector<std::string> values_of(const NodeParam& swept, const SweepText& sweep,
                                   const SheetOptions& options) {
    const pxw_param_info& param = swept.param;
    const uint32_t steps = options.steps_or_default();
    if (sweep.values && sweep.values->find("..") != std::string::npos) {
        return values_in_range(swept, *sweep.values, steps);
    }
    if (!sweep.values && has_useful_range(param)) {
        return spaced_values(param, param.range_min, param.range_max, steps);
    }
    std::vector<std::string> values =
        sweep.values ? split_at_commas(*sweep.values) : named_values(param);
    if (values.empty()) {
        fail_usage("--sweep: {0} ({1}) has no range to follow; give values, as in {0}=A,B,C",
                   swept.full_name(), param.type);
    }
    if (options.steps != 0) {
        fail_usage("--steps is for a range, but {} has a list of values", swept.full_name());
    }
    if (values.size() > SheetOptions::most_steps) {
        fail_usage("--sweep: {} values are more than {}", values.size(), SheetOptions::most_steps);
    }
    return values;
}

} // namespace

std::string swept_graph_text(const Options& options) {
    const SweepText sweep = split_sweep(*options.sheet.sweep);
    return options.graph_file || !options.graph_text.empty() ? read_graph_text(options)
                                                             : sweep.name;
}

SheetSection plan_sweep(const pixweld::Context& context, pixweld::Graph& graph,
                        const std::string& graph_text, const Options& options) try {
    const SweepText sweep = split_sweep(*options.sheet.sweep);
    if (sweep.key) { // The library says best what is wrong with either name.
        std::ignore = graph.numbers(sweep.name, *sweep.key);
    }
    const NodeParam swept = find_param(list_params(context, graph), sweep);
    SheetSection section = {swept.full_name(), {}};
    for (const std::string& value : values_of(swept, sweep, options.sheet)) {
        if (sweep.values) { // A slip of the user's ends the command, where ours gets a cell.
            graph.set(swept.node, swept.param.name, value);
        }
        SheetCell& cell = section.cells.emplace_back();
        cell.label = value;
        cell.graph_text = graph_text;
        cell.swept = {swept.node, swept.param.name, value};
    }
    return section;
} catch (const pixweld::Error& error) {
    fail(error.status(), "--sweep: {}", error.what());
}

} // namespace cli
