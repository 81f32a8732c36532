#include "engine/display_colors.h"

#include "engine/profile_table.h"

namespace viewer {

bool is_hdr(const pxw_frame& frame) {
    return frame.transfer == PXW_TRANSFER_PQ || frame.transfer == PXW_TRANSFER_HLG;
}

std::optional<DisplayColors::Conversion> DisplayColors::conversion_of(const pxw_frame& frame) {
    const std::string_view profile(static_cast<const char*>(frame.icc_profile),
                                   frame.icc_profile_size);
    const bool is_wide = frame.primaries != 0 && frame.primaries != PXW_PRIMARIES_BT709;
    pixweld::Graph* graph =
        !profile.empty() || is_wide || is_hdr(frame) ? graph_for(profile) : nullptr;
    if (graph == nullptr) {
        return std::nullopt;
    }
    pixweld::Frame source = frame;
    if (!profile.empty()) {
        source.transfer = PXW_TRANSFER_LINEAR; // A table keeps the tags, and this one makes light.
        source.primaries = 0;
    }
    const pixweld::Frame natural = graph->describe_output(source);
    pixweld::Frame target(natural.width, natural.height, PXW_RGBA8);
    target.alpha = natural.alpha == PXW_ALPHA_RAW ? PXW_ALPHA_RAW : PXW_ALPHA_STRAIGHT;
    target.transfer = profile.empty() ? natural.transfer : pxw_transfer{PXW_TRANSFER_SRGB};
    target.primaries = PXW_PRIMARIES_BT709;
    return Conversion{*graph, source, target,
                      is_hdr(frame) ? "HDR, shown tone-mapped" : "Shown in sRGB"};
}

pixweld::Graph* DisplayColors::graph_for(std::string_view profile) {
    std::unique_lock lock(mutex_);
    auto found = graphs_.find(profile);
    if (found == graphs_.end()) {
        lock.unlock(); // Frames of the last picture go on meanwhile.
        std::optional<pixweld::Graph> graph;
        if (profile.empty()) {
            graph.emplace(context_, "tonemap", PXW_GRAPH_NO_SPARE_KERNELS);
        } else if (const std::optional<std::string> table = table_to_linear_srgb(profile)) {
            graph.emplace(context_, "lut=source=" + pixweld::quote(*table),
                          PXW_GRAPH_NO_SPARE_KERNELS);
        }
        lock.lock();
        found = graphs_.emplace(profile, std::move(graph)).first;
    }
    std::optional<pixweld::Graph>& graph = found->second;
    return graph ? &*graph : nullptr;
}

} // namespace viewer
