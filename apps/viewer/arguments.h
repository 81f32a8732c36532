#pragma once

#include "engine/options.h"

namespace viewer {

/// Gives the exit status if there is nothing to run: after wrong usage, --help or --version.
std::optional<int> parse_arguments(int count, char** words, Options& options);

} // namespace viewer
