#include "document/filter_infos.h"

#include <algorithm>

namespace viewer {

FilterInfo describe(const pixweld::Context& context, const std::string& call) {
    return {&pixweld::describe_filter(call, context.get()),
            [owner = context.get()](const pxw_filter_info* info) {
                pxw_filter_info_free(owner, info);
            }};
}

FilterInfos describe_all(const pixweld::Context& context, const GraphModel& graph) {
    FilterInfos infos;
    for (const Node& node : graph.nodes) {
        if (FilterInfo& info = infos[node.call()]; !info) {
            info = describe(context, node.call());
        }
    }
    return infos;
}

Node make_node(std::string filter, Settings loading, const pxw_filter_info& info,
               size_t given_inputs) {
    const uint32_t count = std::max(info.required_input_count, std::min(info.input_count, 1U));
    Node node = {.filter = std::move(filter), .loading = std::move(loading)};
    for (uint32_t i = 0; i < count; ++i) {
        node.inputs.push_back({"", i < given_inputs ? i : 0});
    }
    return node;
}

void fit_inputs(GraphModel& graph, const FilterInfos& before, const FilterInfos& now) {
    const auto counts = [](const FilterInfo& info) {
        return std::pair<size_t, size_t>(info->required_input_count, info->input_count);
    };
    for (Node& node : graph.nodes) {
        const auto old_info = before.find(node.call());
        const auto new_info = now.find(node.call());
        if (old_info != before.end() && new_info != now.end() &&
            counts(old_info->second) != counts(new_info->second)) {
            const auto [least, most] = counts(new_info->second);
            node.inputs.resize(std::clamp(node.inputs.size(), least, most));
        }
    }
}

} // namespace viewer
