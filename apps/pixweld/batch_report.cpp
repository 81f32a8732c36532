#include "batch_report.h"

#include "batch_plan.h"
#include "console.h"
#include "errors.h"
#include "json_output.h"

namespace cli {

void BatchReport::add(const BatchFile& file, const pxw_device_info* device) {
    const std::lock_guard lock(mutex_);
    ++counts_[static_cast<size_t>(file.outcome)];
    if (file.outcome == Outcome::Failed && file.message != last_error_) { // Two may share one.
        report_error(std::runtime_error(last_error_ = file.message));
    } else if (file.outcome == Outcome::Ignored && options_.verbosity > 0) {
        report(fmt::format("{} is ignored: {}", file.input, file.message));
    }
    if (options_.batch.report) {
        lines_.add(batch_file_json(file, job_for(file, options_).outputs, device));
    }
    if (options_.batch.dry_run && file.is_pending() && !is_standard_output(options_.batch.report)) {
        for (const std::string& output : job_for(file, options_).outputs) {
            print(fmt::format("{} -> {}", file.input, output));
        }
    }
}

bool BatchReport::finish() {
    std::string summary;
    for (size_t i = 0; i < counts_.size(); ++i) {
        if (counts_[i] != 0) {
            summary +=
                fmt::format("{}{} {}", summary.empty() ? "" : ", ", counts_[i], outcome_names[i]);
        }
    }
    report(summary.empty() ? "no files were found" : summary);
    lines_.finish();
    return counts_[static_cast<size_t>(Outcome::Failed)] == 0;
}

} // namespace cli
