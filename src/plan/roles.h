#pragma once

#include "graph/graph.h"
#include "plan/pipeline.h"

namespace pxw::plan {

enum class Role : uint8_t { Runs, PassesInput, Dropped };

/// Prunes: what is disabled, what hangs from it, and what feeds no wanted output. With
/// `reports`, every result is wanted too. An input that was not given is `none`.
std::vector<Role> find_roles(const graph::Graph& graph, std::span<const EdgeId> inputs,
                             const std::vector<bool>& wanted, bool reports);

} // namespace pxw::plan
