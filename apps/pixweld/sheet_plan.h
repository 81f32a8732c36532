// Which cells a contact sheet has.
#pragma once

#include "sheet.h"

namespace cli {

/// A section for each family that was asked for, or for all of them.
std::vector<SheetSection> plan_families(const pixweld::Context& context, const Options& options);

/// The graph of -f or -g or, with neither, the filter that --sweep names.
std::string swept_graph_text(const Options& options);
/// A cell for each value of --sweep. `graph` is that of `graph_text`; the values are tried on it.
SheetSection plan_sweep(const pixweld::Context& context, pixweld::Graph& graph,
                        const std::string& graph_text, const Options& options);

} // namespace cli
