#include "engine/stage.h"

#include "document/document.h"
#include "document/values.h"

namespace viewer {

TrackedGraph::TrackedGraph(const pixweld::Context& context, const DescribedGraph& described,
                           uint32_t flags)
    : described_(described),
      graph_(make_graph(context, to_json(described.graph, described.infos), {}, flags)) {}

void TrackedGraph::take_values(const GraphModel& other) {
    GraphModel changed = described_.graph;
    pixweld::Edit edit;
    for (Node& node : changed.nodes) {
        const Node* wanted = other.find(node.name);
        if (wanted == nullptr || wanted->values == node.values || wanted->call() != node.call()) {
            continue;
        }
        Settings touched = node.values;
        touched.insert(wanted->values.begin(), wanted->values.end());
        for (const auto& [key, value] : touched) {
            if (const pxw_param_info* param = find_param(*described_.infos.at(node.call()), key)) {
                edit.set(node.name, key, value_text(*wanted, *param));
            }
        }
        node.values = wanted->values;
    }
    if (changed != described_.graph) {
        graph_.apply(edit);
        described_.graph = std::move(changed);
    }
}

std::vector<pixweld::Frame> frames_of(const std::vector<Picture>& pictures) {
    std::vector<pixweld::Frame> frames(pictures.size());
    std::ranges::transform(pictures, frames.begin(), &Picture::frame);
    return frames;
}

} // namespace viewer
