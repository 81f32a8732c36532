#include "filter_files.h"

namespace cli {

std::set<std::string> files_read_by(const pixweld::Context& context, const pixweld::Graph& graph) {
    std::set<std::string> filters;
    std::set<std::string> files;
    for (const pixweld::Graph::Node& node : graph.nodes()) {
        if (filters.insert(node.filter).second) {
            const pxw_filter_info& info = pixweld::describe_filter(node.filter, context.get());
            files.insert(info.files, info.files + info.file_count);
            pxw_filter_info_free(context.get(), &info);
        }
    }
    return files;
}

} // namespace cli
