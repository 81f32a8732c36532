// Each worker thread takes a job from file to file, and only the graph is entered in turn. So
// decoding and encoding overlap, frames stay in order, and memory holds one job for each worker.
#include "commands.h"
#include "console.h"
#include "engine.h"
#include "errors.h"
#include "json_output.h"
#include "overwrites.h"
#include "results_file.h"
#include "small_job.h"
#include "still_work.h"
#include "threads.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>

namespace cli {
namespace {

constexpr size_t most_workers = 16;

/// Lets numbered callers through one at a time, from 0 up. Each number must come once.
class Turnstile {
public:
    template <typename Work> void pass(size_t number, const Work& work) {
        std::unique_lock lock(mutex_);
        moved_.wait(lock, [&] { return next_ == number; });
        ++next_;
        moved_.notify_all();
        work();
    }

private:
    std::mutex mutex_;
    std::condition_variable moved_;
    size_t next_ = 0;
};

Stills start_reading_stills(const std::vector<Job>& jobs, const Options& options) {
    Stills stills(jobs.front().inputs.size());
    for (size_t i = options.files.empty() ? 0 : 1; i < stills.size(); ++i) {
        if (const std::string& path = jobs.front().inputs[i]; path == jobs.back().inputs[i]) {
            stills[i] = std::async(std::launch::async, decode_file, path, std::cref(options));
        }
    }
    return stills;
}

class Runner {
public:
    Runner(const Options& options, const std::vector<Job>& jobs, Stills stills,
           pixweld::Graph& graph)
        : options_(options), jobs_(jobs), stills_(std::move(stills)), graph_(graph),
          results_(jobs.size()), progress_(jobs.size()) {}

    void run_all() {
        run_on_threads(std::min<size_t>({thread_count(options_), jobs_.size(), most_workers}),
                       [this] { take_jobs(); });
    }

    [[nodiscard]] size_t succeeded() const { return succeeded_; }

    [[nodiscard]] std::string results() const {
        std::string lines;
        for (const std::string& line : results_) {
            lines += line;
        }
        return lines;
    }

private:
    void take_jobs() {
        for (size_t index = next_job_++; index < jobs_.size(); index = next_job_++) {
            StillWork work(jobs_[index], options_);
            bool is_well = attempt(index, [&] { work.decode(stills_, graph_, index == 0); });
            turnstile_.pass(index,
                            [&] { is_well = is_well && attempt(index, [&] { filter(work); }); });
            if (is_well && attempt(index, [&] { finish(work); })) {
                results_[index] = options_.results ? results_json(index, work.results()) : "";
                ++succeeded_;
            }
            progress_.advance();
        }
    }

    /// A batch goes on after a bad file. A sequence, or anything on a lost device, ends there.
    template <typename Step> bool attempt(size_t index, const Step& step) {
        if (index > last_job_) {
            return false;
        }
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            report_error(error);
            if (options_.files.empty() || is_device_lost(error)) {
                size_t last = last_job_;
                while (index < last && !last_job_.compare_exchange_weak(last, index)) {
                }
            }
            return false;
        }
    }

    void filter(StillWork& work) {
        if (!options_.files.empty()) {
            graph_.reset(); // Its files have nothing to do with each other.
        }
        work.filter(graph_, progress_);
    }

    void finish(StillWork& work) {
        work.encode();
        if (jobs_.size() == 1) {
            stills_.clear(); // They too may be outputs.
        }
        work.write();
    }

    const Options& options_;
    const std::vector<Job>& jobs_;
    Stills stills_;
    pixweld::Graph& graph_;
    std::vector<std::string> results_;
    ProgressBar progress_;
    Turnstile turnstile_;
    std::atomic<size_t> next_job_ = 0;
    std::atomic<size_t> last_job_ = SIZE_MAX;
    std::atomic<size_t> succeeded_ = 0;
};

/// Finds what can be found before any work is done.
void check_outputs(const Job& first, const Options& options) {
    if (first.outputs.empty() && !options.results) {
        fail_usage("run needs an output: give -o FILE");
    }
    for (const std::string& path : first.outputs) {
        output_type(path, options);
        pixweld::check(pxw_file_check(path.c_str()));
    }
}

} // namespace

bool run_command(const Options& options) {
    const std::vector<Job> jobs = plan_jobs(options);
    check_outputs(jobs.front(), options);
    ResultsFile results(options.results);
    const std::string text = read_graph_text(options);
    // Opening a GPU can take longer than decoding, so the two overlap.
    Stills stills = start_reading_stills(jobs, options);
    const pixweld::Context context = open_context_for(jobs, stills, text, options);
    pixweld::Graph graph = make_graph(context, text, options, PXW_GRAPH_NO_SPARE_KERNELS);
    std::vector<std::string> outputs;
    for (const Job& job : jobs) {
        outputs.insert(outputs.end(), job.outputs.begin(), job.outputs.end());
    }
    check_graph_files_are_spared(context, graph, outputs, options);
    check_input_count(graph, jobs.front().inputs.size());
    if (!options.outputs.empty()) {
        check_output_count(graph, options.outputs.size());
    }
    for (const std::shared_future<Decoded>& still : stills) {
        if (still.valid()) {
            still.get(); // A bad one is one error, not one for each job.
        }
    }

    Runner runner(options, jobs, std::move(stills), graph);
    runner.run_all();
    const size_t failures = jobs.size() - runner.succeeded();
    if (failures == 0 || (!options.files.empty() && runner.succeeded() != 0)) {
        results.add(runner.results());
        results.finish();
    }
    if (failures != 0 && jobs.size() > 1) {
        report(fmt::format("{} of {} were done", runner.succeeded(),
                           counted(jobs.size(), options.files.empty() ? "frame" : "file")));
    }
    return failures == 0;
}

} // namespace cli
