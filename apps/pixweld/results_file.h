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

/// Throws UsageError if --results names a file that the graph reads.
void check_results_path(const pixweld::Context& context, const pixweld::Graph& graph,
                        const Options& options);

} // namespace cli
