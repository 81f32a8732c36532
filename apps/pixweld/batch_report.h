#pragma once

#include "batch_file.h"
#include "results_file.h"

#include <mutex>

namespace cli {

/// Tells what became of a batch's files: errors as they come, --report, and a summary.
class BatchReport {
public:
    explicit BatchReport(const Options& options)
        : options_(options), lines_(options.batch.report) {}

    /// Once for each file, from any thread. `device` is null unless the file reached one.
    void add(const BatchFile& file, const pxw_device_info* device = nullptr);
    /// Gives whether nothing failed.
    bool finish();

private:
    const Options& options_;
    std::mutex mutex_;
    ResultsFile lines_;
    std::array<size_t, outcome_names.size()> counts_ = {};
    std::string last_error_;
};

} // namespace cli
