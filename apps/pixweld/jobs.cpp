#include "jobs.h"

#include "errors.h"
#include "name_field.h"
#include "overwrites.h"
#include "places.h"
#include "sequences.h"

#include <algorithm>
#include <map>

namespace cli {
namespace {

std::vector<Source> find_sources(const Options& options) {
    std::vector<Source> sources;
    if (!options.files.empty()) {
        sources.push_back({options.files});
    }
    for (const std::string& path : options.inputs) {
        sources.push_back(find_source(path, options.video));
        if (!options.files.empty() && !sources.back().is_still) {
            fail_usage("{}: a sequence cannot be an input of a batch", path);
        }
    }
    return sources;
}

void check_collisions(const std::vector<Job>& jobs, size_t leader, const Options& options) {
    RealPlaces real;
    std::map<std::string, const Job*> writers;
    for (const Job& job : jobs) {
        for (const std::string& output : job.outputs) {
            const auto [other, is_new] = writers.emplace(real.of_file(output), &job);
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
    if (options.results && writers.contains(real.of_file(*options.results))) {
        fail_usage("{} is named by both --results and -o", *options.results);
    }
    for (const Job& job : jobs) {
        for (const std::string& input : job.inputs) {
            if (const auto writer = writers.find(real.of_file(input));
                writer != writers.end() && writer->second != &job) {
                fail_usage("{} is an input, and the result of {} would overwrite it", input,
                           writer->second->inputs[leader]);
            }
        }
    }
}

/// After -i or -o, a wildcard's first file is the option's value, and the rest are a batch.
void check_batch_was_meant(const Job& first, const Options& options) {
    for (size_t i = 0; !options.files.empty() && i < options.outputs.size(); ++i) {
        const std::string& output = options.outputs[i];
        if (output != first.outputs[i]) {
            continue;
        }
        if (!options.inputs.empty()) {
            fail_usage("{} has no -i and so starts a batch, which needs {{name}} or %d in -o {}; "
                       "for one picture, give each input its own -i",
                       options.files[0], output);
        }
        if (options.files.size() == 1 && file_exists(output) &&
            !is_same_file(output, options.files[0])) {
            fail_usage("-o {}: a batch needs {{name}} or %d there; for one file, use -i", output);
        }
    }
}

} // namespace

std::vector<Job> plan_jobs(const Options& options) {
    const std::vector<Source> sources = find_sources(options);
    // The batch, or else the first sequence, gives the jobs their count, numbers and names.
    const auto moving = std::find_if(sources.begin(), sources.end(),
                                     [](const Source& source) { return !source.is_still; });
    const size_t leader = moving == sources.end() ? 0 : moving - sources.begin();
    const Source lead = sources.empty() ? Source{{""}} : sources[leader];

    std::vector<Job> jobs(lead.files.size());
    for (size_t i = 0; i < jobs.size(); ++i) {
        jobs[i].time = lead.time_of(i);
    }
    for (const Source& source : sources) {
        warn_if_out_of_step(lead, source);
        for (size_t i = 0; i < jobs.size(); ++i) {
            jobs[i].inputs.push_back(source.files[std::min(i, source.files.size() - 1)]);
        }
    }
    for (const std::string& output : options.outputs) {
        const std::optional<Pattern> pattern = find_pattern(output);
        for (size_t i = 0; i < jobs.size(); ++i) {
            jobs[i].outputs.push_back(
                with_name_of(lead.files[i], pattern ? pattern->at(lead.first_number + i) : output));
        }
    }
    check_batch_was_meant(jobs.front(), options);
    check_collisions(jobs, leader, options);
    for (const Source& source : sources) {
        check_inputs_are_spared(source.files, {}, options); // A still may be its own output.
    }
    return jobs;
}

} // namespace cli
