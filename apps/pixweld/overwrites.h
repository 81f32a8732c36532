// Keeps a command from writing over a file that it reads. Each check throws UsageError, covers
// --results as well as `outputs`, and knows a file by any of its names, "-" and patterns included.
#pragma once

#include "options.h"

#include <pixweld/pixweld.hpp>

namespace cli {

void check_inputs_are_spared(const std::vector<std::string>& inputs,
                             const std::vector<std::string>& outputs, const Options& options);
/// Its own file, its plug-ins, and what its filters read.
void check_graph_files_are_spared(const pixweld::Context& context, const pixweld::Graph& graph,
                                  const std::vector<std::string>& outputs, const Options& options);

} // namespace cli
