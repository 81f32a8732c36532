#pragma once

#include "still_work.h"

namespace cli {

/// As open_context. But if the back end is left to it, and the CPU would be done before a GPU was
/// open, it takes the CPU.
pixweld::Context open_context_for(const std::vector<Job>& jobs, const Stills& stills,
                                  const std::string& graph_text, const Options& options);

/// The same, for work that is known to come to this many pixels.
pixweld::Context open_context_for(uint64_t pixels, const std::string& graph_text,
                                  const Options& options);

} // namespace cli
