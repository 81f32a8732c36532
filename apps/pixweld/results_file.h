#pragma once

#include "image_files.h"

namespace cli {

/// Where --results or --report goes: to standard output, to a file that appears whole, or nowhere.
class ResultsFile {
public:
    /// Refuses a path that cannot be written.
    explicit ResultsFile(const std::optional<std::string>& path);

    void add(std::string_view lines);
    void finish();

private:
    bool is_printed_;
    File file_;
};

bool is_standard_output(const std::optional<std::string>& path);

/// Throws UsageError if --results is named as a picture or a video: its value may have been
/// forgotten before a wildcard.
void check_results_name(const Options& options);

} // namespace cli
