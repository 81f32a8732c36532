#include "jobs.h"

#include "errors.h"
#include "image_files.h"
#include "places.h"
#include "replace_all.h"
#include "sequences.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace cli {
namespace {

namespace fs = std::filesystem;

std::vector<Source> find_sources(const Options& options) {
    std::vector<Source> sources;
    if (!options.files.empty()) {
        sources.push_back({options.files});
    }
    for (const std::string& path : options.inputs) {
        sources.push_back(find_source(path));
        if (!options.files.empty() && !sources.back().is_still) {
            fail_usage("{}: a sequence cannot be an input of a batch", path);
        }
    }
    return sources;
}

/// One spelling for all the ways to name a file.
std::string identity(const std::string& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved.string();
}

void check_collisions(const std::vector<Job>& jobs, size_t leader, const Options& options) {
    std::map<std::string, const Job*> writers;
    for (const Job& job : jobs) {
        for (const std::string& output : job.outputs) {
            const auto [other, is_new] = writers.emplace(identity(output), &job);
            if (!is_new && other->second == &job) {
                fail_usage("{} is named by more than one -o", output);
            }
            if (!is_new) {
                fail_usage("{} and {} would both be written to {}; -o needs a {{name}} or a %d "
                           "that tells them apart",
                           other->second->inputs[leader], job.inputs[leader], output);
            }
        }
    }
    const std::string results = options.results ? identity(*options.results) : "";
    if (options.results && writers.contains(results)) {
        fail_usage("{} is named by both --results and -o", *options.results);
    }
    for (const Job& job : jobs) {
        for (const std::string& input : job.inputs) {
            const std::string file = identity(input);
            if (const auto writer = writers.find(file);
                writer != writers.end() && writer->second != &job) {
                fail_usage("{} is an input, and the result of {} would overwrite it", input,
                           writer->second->inputs[leader]);
            }
            if (options.results && file == results) {
                fail_usage("{} is an input, and --results would overwrite it", input);
            }
        }
    }
}

/// An option whose value was forgotten takes the first file of the wildcard after it.
void check_forgotten_values(const std::vector<Job>& jobs, const Options& options) {
    if (options.results && (names_a_picture(*options.results) ||
                            is_same_file(*options.results, options.graph_file.value_or("")))) {
        fail_usage("--results writes JSON lines, and {} is named as a picture or the graph",
                   *options.results);
    }
    for (size_t i = 0; options.files.size() == 1 && i < options.outputs.size(); ++i) {
        const std::string& output = options.outputs[i];
        const bool would_replace = file_exists(output) && !is_same_file(output, options.files[0]);
        if (output == jobs[0].outputs[i] &&
            (would_replace || output.find('{') != std::string::npos)) {
            fail_usage("-o {}: a batch needs {{name}} or %d there; for one file, use -i", output);
        }
    }
}

} // namespace

bool is_same_file(const std::string& a, const std::string& b) { return identity(a) == identity(b); }

std::vector<Job> plan_jobs(const Options& options) {
    const std::vector<Source> sources = find_sources(options);
    // The batch, or else the first sequence, gives the jobs their count, numbers and names.
    const auto moving = std::find_if(sources.begin(), sources.end(),
                                     [](const Source& source) { return !source.is_still; });
    const size_t leader = moving == sources.end() ? 0 : moving - sources.begin();
    const Source lead = sources.empty() ? Source{{""}} : sources[leader];

    std::vector<Job> jobs(lead.files.size());
    for (const Source& source : sources) {
        for (size_t i = 0; i < jobs.size(); ++i) {
            jobs[i].inputs.push_back(source.files[std::min(i, source.files.size() - 1)]);
        }
    }
    for (const std::string& output : options.outputs) {
        const std::optional<Pattern> pattern = find_pattern(output);
        for (size_t i = 0; i < jobs.size(); ++i) {
            jobs[i].outputs.push_back(
                replace_all(pattern ? pattern->at(lead.first_number + i) : output, "{name}",
                            fs::path(lead.files[i]).stem().string()));
        }
    }
    check_collisions(jobs, leader, options);
    check_forgotten_values(jobs, options);
    return jobs;
}

} // namespace cli
