#pragma once

#include "document/filter_infos.h"

#include <filesystem>

/// Between the model and graph text or JSON. The library does all parsing.
namespace viewer {

using Path = std::filesystem::path;

struct DescribedGraph {
    GraphModel graph;
    FilterInfos infos;
};

/// Relative paths start in `folder`, which is absolute.
pixweld::Graph make_graph(const pixweld::Context& context, const std::string& text,
                          const Path& folder = {}, uint32_t flags = 0);
DescribedGraph model_of(const pixweld::Context& context, const pixweld::Graph& graph,
                        const Path& folder);

/// Reads no file. A value whose parameter has gone from its shader is left out, and files within
/// `folder` get relative paths.
std::string to_json(const GraphModel& graph, const FilterInfos& infos, const Path& folder = {});

} // namespace viewer
