#pragma once

#include "document/graph_model.h"

#include <pixweld/pixweld.hpp>

namespace viewer {

/// It must not outlive its context.
using FilterInfo = std::shared_ptr<const pxw_filter_info>;
/// By Node::call().
using FilterInfos = std::map<std::string, FilterInfo>;

/// These read and parse filters' files, so they are not for the window's thread.
FilterInfo describe(const pixweld::Context& context, const std::string& call);
FilterInfos describe_all(const pixweld::Context& context, const GraphModel& graph);

/// A node for GraphModel::insert. Each input reads the graph's of that number, or else its first.
Node make_node(std::string filter, Settings loading, const pxw_filter_info& info,
               size_t given_inputs);

/// Where an edited shader takes other inputs than before, its nodes lose those that are too many,
/// and read input 0 for those that they lack.
void fit_inputs(GraphModel& graph, const FilterInfos& before, const FilterInfos& now);

} // namespace viewer
