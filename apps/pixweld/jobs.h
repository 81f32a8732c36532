#pragma once

#include "options.h"

namespace cli {

/// The files of one trip through the graph.
struct Job {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    pxw_fraction time = {}; ///< Known in a sequence.
};

/// Expands a batch or sequences into at least one job. Refuses jobs that would write one file
/// twice, or overwrite another job's input.
std::vector<Job> plan_jobs(const Options& options);

} // namespace cli
