#include "batch_plan.h"

#include "batch_sources.h"
#include "errors.h"
#include "places.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

void name_outputs(FoundFiles& found, const Options& options, const Ledger& ledger) {
    const BatchOptions& batch = options.batch;
    RealPlaces real;
    bool is_beside_inputs = false;
    for (const std::string& output : options.outputs) {
        if (!found.root.empty() && real.of_folder(output) == real.of_folder(found.root)) {
            is_beside_inputs = true;
            if (batch.extension.empty()) {
                fail_usage(
                    "-o {}: each file would replace its input; give another folder, or --type",
                    output);
            }
        }
    }
    for (BatchFile& file : found.files) {
        if (file.is_pending() && is_beside_inputs && ledger.has_written(file.name)) {
            file.set_aside(Outcome::Ignored, "an earlier batch wrote it");
        } else if (file.is_pending() && !batch.extension.empty()) {
            file.name.erase(batch.adds_extension ? file.name.size() : file.name.rfind('.'));
            file.name += batch.extension;
        }
    }
}

void fail_collisions(std::vector<BatchFile>& files, const Options& options) {
    RealPlaces real;
    std::unordered_map<std::string, BatchFile*> users; // Null for an input.
    for (const std::string& input : options.inputs) {
        users[real.of_file(input)] = nullptr;
    }
    for (const BatchFile& file : files) {
        if (file.outcome != Outcome::Ignored) {
            users[real.of_file(file.input)] = nullptr;
        }
    }
    for (BatchFile& file : files) {
        for (const std::string& output : job_for(file, options).outputs) {
            const auto [user, is_new] = users.emplace(real.of_file(output), &file);
            if (is_new) {
                continue;
            }
            if (BatchFile* other = user->second) {
                const std::string cause = fmt::format(
                    "{} and {} would both be written to {}{}", other->input, file.input, output,
                    options.batch.extension.empty() || options.batch.adds_extension
                        ? ""
                        : "; --add-extension tells them apart");
                other->set_aside(Outcome::Failed, cause);
                file.set_aside(Outcome::Failed, cause);
            } else {
                file.set_aside(Outcome::Failed,
                               fmt::format("{}: its result would replace {}, which is an input",
                                           file.input, output));
            }
        }
    }
}

} // namespace

Job job_for(const BatchFile& file, const Options& options) {
    Job job = {{file.input}, {}};
    job.inputs.insert(job.inputs.end(), options.inputs.begin(), options.inputs.end());
    for (const std::string& folder : options.outputs) {
        if (!file.name.empty()) {
            job.outputs.push_back((fs::path(folder) / file.name).make_preferred().string());
        }
    }
    return job;
}

std::vector<BatchFile> plan_batch(const Options& options, const Ledger& ledger) {
    FoundFiles found = find_batch_files(options, ledger.exists());
    name_outputs(found, options, ledger);
    fail_collisions(found.files, options);
    for (BatchFile& file : found.files) {
        if (file.is_pending() && !options.batch.force &&
            ledger.is_done(file.name, job_for(file, options))) {
            file.outcome = Outcome::Skipped;
        }
    }
    return std::move(found.files);
}

} // namespace cli
