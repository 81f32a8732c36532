#pragma once

#include "engine/options.h"

namespace viewer {

/// Returns when the user has closed the window. Throws if the inputs or the graph cannot be read.
void run_viewer(const Options& options);

} // namespace viewer
