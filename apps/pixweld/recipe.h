#pragma once

#include "options.h"

#include <pixweld/pixweld.hpp>

namespace cli {

/// A hash of all that decides what becomes of a picture: pixweld's version, the graph, the files
/// that it reads, the further inputs and the options. The device, fusion and tiles are left out,
/// since they change only the rounding.
uint64_t recipe_of(const pixweld::Context& context, const pixweld::Graph& graph,
                   const Options& options);

} // namespace cli
