// Each worker thread takes a picture from file to file, and borrows a device only to filter it. So
// all cores decode and encode, and memory holds one picture for each worker.
#include "batch_plan.h"
#include "batch_report.h"
#include "commands.h"
#include "device_pool.h"
#include "engine.h"
#include "errors.h"
#include "image_files.h"
#include "interrupts.h"
#include "overwrites.h"
#include "places.h"
#include "recipe.h"
#include "still_work.h"
#include "threads.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <set>
#include <thread>

namespace cli {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& folder) {
    std::error_code error;
    if (create_directories(folder, error); error) {
        fail(PXW_ERROR_FILE, "{}: cannot make the folder: {}", folder.string(), error.message());
    }
}

class BatchWorkers {
public:
    BatchWorkers(const Options& options, const std::vector<BatchFile*>& files, const Stills& stills,
                 DevicePool& devices, Ledger& ledger, BatchReport& report)
        : options_(options), files_(files), stills_(stills), devices_(devices), ledger_(ledger),
          report_(report), progress_(files.size()) {}

    /// Files stay pending after Ctrl-C, and when all devices are lost.
    void run_all(size_t threads) {
        run_on_threads(threads, [this] { take_files(); });
    }

private:
    void take_files() {
        for (size_t i = next_++; i < files_.size() && !was_asked_to_stop(); i = next_++) {
            BatchFile& file = *files_[i];
            const pxw_device_info* device = nullptr;
            try {
                if (!make_outputs(file, i == 0, device)) {
                    return;
                }
                file.outcome = Outcome::Written;
            } catch (const std::exception& error) {
                if (was_asked_to_stop()) {
                    return;
                }
                const std::string message = message_of(error);
                file.outcome = Outcome::Failed;
                file.message =
                    message.starts_with(file.input + ": ") ? message : file.input + ": " + message;
            }
            report_.add(file, device);
            progress_.advance();
        }
    }

    /// False if no device is left.
    bool make_outputs(const BatchFile& file, bool is_first, const pxw_device_info*& device) {
        const Job job = job_for(file, options_);
        const std::string input_stamp = stamp_of(file.input);
        StillWork work(job, options_);
        work.decode(stills_, devices_.any_graph(), is_first);
        for (const std::string& output : job.outputs) {
            make_folder(fs::path(output).parent_path());
        }
        Lane* const lane = devices_.take();
        if (lane == nullptr) {
            return false;
        }
        device = &lane->device;
        try {
            lane->graph.reset();
            work.filter(lane->graph, progress_);
        } catch (const std::exception& error) {
            devices_.give_back(*lane, is_device_lost(error));
            throw;
        }
        devices_.give_back(*lane, false);
        work.encode();
        work.write();
        ledger_.add(file.name, job, input_stamp);
        return true;
    }

    const Options& options_;
    const std::vector<BatchFile*>& files_;
    const Stills& stills_;
    DevicePool& devices_;
    Ledger& ledger_;
    BatchReport& report_;
    ProgressBar progress_;
    std::atomic<size_t> next_ = 0;
};

void check_report_path(const std::string& path, const Options& options) {
    const std::vector<std::string>& lists = options.batch.lists;
    const auto is_report = [&](const std::string& other) { return is_same_file(other, path); };
    if (names_a_picture(path) || is_report(options.graph_file.value_or("")) ||
        std::any_of(lists.begin(), lists.end(), is_report)) {
        fail_usage("--report writes JSON lines, and {} is named as a picture, a list or the graph",
                   path);
    }
    // It may be a shader or a table that the graph reads.
    std::error_code missing;
    std::string start;
    if (fs::is_regular_file(path, missing) &&
        std::ifstream(fs::path(path)) >> std::setw(9) >> start && start != R"({"input":)") {
        fail_usage("--report would replace {}, which is no earlier report", path);
    }
}

void check_batch_usage(const Options& options) {
    const BatchOptions& batch = options.batch;
    if (batch.sources.empty() && batch.lists.empty()) {
        fail_usage("batch needs a source: a folder, a picture, a pattern or --list FILE");
    }
    if (options.outputs.empty()) {
        fail_usage("batch needs an output: give -o FOLDER");
    }
    std::set<std::string> folders;
    for (const std::string& output : options.outputs) {
        std::error_code missing;
        if (output.empty() || is_regular_file(fs::path(output), missing)) {
            fail_usage("-o '{}' is not a folder; for one file, use 'pixweld run'", output);
        }
        if (!folders.insert(RealPlaces().of_folder(output)).second) {
            fail_usage("{} is named by more than one -o", output);
        }
    }
    if (std::error_code missing; batch.root && !is_directory(fs::path(*batch.root), missing)) {
        fail_usage("--root '{}' is not a folder", *batch.root);
    }
    if (!batch.extension.empty()) {
        output_type("*" + batch.extension, options);
    }
    if (batch.report && !is_standard_output(batch.report)) {
        check_report_path(*batch.report, options);
    }
}

/// With no device, since there may be nothing to do.
pixweld::Context open_context_for_planning(Options options) {
    options.verbosity = 0;
    return open_context_for_filters(options);
}

/// A bad one is one error, not one for each file.
Stills read_further_inputs(const Options& options) {
    Stills stills(1);
    for (const std::string& path : options.inputs) {
        stills.emplace_back(
            std::async(std::launch::deferred, decode_file, path, std::cref(options)));
        stills.back().get();
    }
    return stills;
}

/// By default each core has a worker, and each GPU one more, to wait for it.
size_t worker_count(const std::vector<pixweld::Context>& contexts, const Options& options) {
    const size_t gpus =
        std::count_if(contexts.begin(), contexts.end(), [](const pixweld::Context& context) {
            return context.device().kind == PXW_DEVICE_GPU;
        });
    return thread_count(options) + (options.threads == 0 ? gpus : 0);
}

/// A process that is killed while it writes leaves its temporary file. A young one may belong to a
/// batch that is still running.
void remove_stale_temporaries(const std::vector<BatchFile>& files, const Options& options) {
    std::set<fs::path> folders;
    for (const BatchFile& file : files) {
        for (const std::string& output : job_for(file, options).outputs) {
            folders.insert(fs::path(output).parent_path());
        }
    }
    const fs::file_time_type stale = fs::file_time_type::clock::now() - std::chrono::hours(1);
    for (const fs::path& folder : folders) {
        std::error_code error;
        for (fs::directory_iterator entry(folder, error), end; entry != end;
             entry.increment(error)) {
            const std::string name = entry->path().filename().string();
            if (name.starts_with(".pixweld-") && name.ends_with(".tmp") &&
                entry->last_write_time(error) < stale) {
                fs::remove(entry->path(), error);
            }
        }
    }
}

} // namespace

bool batch_command(const Options& options) {
    check_batch_usage(options);
    const std::string text = read_graph_text(options);
    const pixweld::Context context = open_context_for_planning(options);
    pixweld::Graph graph = make_graph(context, text, options);
    check_input_count(graph, 1 + options.inputs.size());
    check_output_count(graph, options.outputs.size());
    Ledger ledger(options.outputs.front(), recipe_of(context, graph, options));
    std::vector<BatchFile> files = plan_batch(options, ledger);
    std::vector<BatchFile*> pending;
    std::vector<std::string> outputs;
    for (BatchFile& file : files) {
        if (file.is_pending()) {
            pending.push_back(&file);
            std::ranges::copy(job_for(file, options).outputs, std::back_inserter(outputs));
        }
    }
    check_graph_files_are_spared(context, graph, outputs, options);

    Stills stills;
    size_t threads = 0;
    std::optional<DevicePool> devices;
    if (!pending.empty() && !options.batch.dry_run) {
        stills = read_further_inputs(options);
        std::vector<pixweld::Context> contexts = open_devices(options);
        threads = std::min(worker_count(contexts, options), pending.size());
        devices.emplace(std::move(contexts), text, options, threads);
    }
    if (!options.batch.dry_run) {
        std::for_each(options.outputs.begin(), options.outputs.end(), make_folder);
        remove_stale_temporaries(files, options);
    }
    std::optional<InterruptsAsRequests> requests;
    if (devices) {
        ledger.open();
        requests.emplace();
    }
    BatchReport report(options);
    for (const BatchFile& file : files) {
        if (!file.is_pending()) {
            report.add(file);
        }
    }
    if (devices) {
        BatchWorkers(options, pending, stills, *devices, ledger, report).run_all(threads);
    }
    for (const BatchFile* file : pending) {
        if (file->is_pending()) {
            report.add(*file);
        }
    }
    return report.finish();
}

} // namespace cli
