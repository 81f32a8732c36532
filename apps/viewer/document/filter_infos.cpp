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

} // namespace viewer
