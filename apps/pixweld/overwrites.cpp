#include "overwrites.h"

#include "errors.h"
#include "filter_files.h"
#include "places.h"
#include "sequences.h"

#include <unordered_map>

namespace cli {
namespace {

/// The ordinary files that a name stands for now.
std::vector<std::string> files_named(const std::string& name, const char* standard_stream) {
    std::vector<std::string> files = {name == "-" ? standard_stream : name};
    if (const std::optional<Pattern> pattern = find_pattern(name)) {
        for (const size_t number : pattern->existing_numbers()) {
            files.push_back(pattern->at(number));
        }
    }
    std::erase_if(files, [](const std::string& path) {
        std::error_code missing;
        return !std::filesystem::is_regular_file(path, missing);
    });
    return files;
}

class ReplacedFiles {
public:
    ReplacedFiles(const std::vector<std::string>& outputs, const Options& options) {
        for (const std::string& output : outputs) {
            add("-o", output);
        }
        if (options.results) {
            add("--results", *options.results);
        }
    }

    [[nodiscard]] bool empty() const { return by_stamp_.empty(); }

    /// `role` says what the file is to the command.
    void check(const std::string& name, fmt::string_view role) const {
        for (const std::string& path : files_named(name, "/dev/stdin")) {
            for (auto [at, end] = by_stamp_.equal_range(stamp_of(path)); at != end; ++at) {
                const auto& [option, replaced] = at->second;
                if (std::error_code gone; std::filesystem::equivalent(path, replaced, gone)) {
                    fail_usage("{}, and {} would overwrite it",
                               fmt::format(fmt::runtime(role), name == "-" ? replaced : path),
                               option);
                }
            }
        }
    }

private:
    void add(const char* option, const std::string& name) {
        for (const std::string& path : files_named(name, "/dev/stdout")) {
            by_stamp_.emplace(stamp_of(path), std::pair(option, path));
        }
    }

    /// So that two long sequences need not be compared pair by pair.
    std::unordered_multimap<std::string, std::pair<const char*, std::string>> by_stamp_;
};

} // namespace

void check_inputs_are_spared(const std::vector<std::string>& inputs,
                             const std::vector<std::string>& outputs, const Options& options) {
    const ReplacedFiles replaced(outputs, options);
    for (size_t i = 0; i < inputs.size() && !replaced.empty(); ++i) {
        replaced.check(inputs[i], "{} is an input");
    }
}

void check_graph_files_are_spared(const pixweld::Context& context, const pixweld::Graph& graph,
                                  const std::vector<std::string>& outputs, const Options& options) {
    const ReplacedFiles replaced(outputs, options);
    if (replaced.empty()) {
        return; // To list the graph's files reads them again.
    }
    std::set<std::string> files = files_read_by(context, graph);
    files.insert(options.plugins.begin(), options.plugins.end());
    files.insert(options.graph_file.value_or(""));
    for (const std::string& path : files) {
        replaced.check(path, "the graph reads {}");
    }
}

} // namespace cli
