// Each input is read on its own thread, this one pairs frames and submits them, and another
// encodes. Short queues lie between, so the three overlap and memory does not grow.
#include "video_run.h"

#include "console.h"
#include "engine.h"
#include "errors.h"
#include "interrupts.h"
#include "json_output.h"
#include "overwrites.h"
#include "results_file.h"
#include "video_output.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

namespace cli {
namespace {

/// One trip through the graph, which borrows the pixels until it is done.
struct Trip {
    std::vector<VideoFrame> inputs;
    std::vector<VideoFrame> outputs;
    pixweld::Ticket ticket = pixweld::Ticket();
    double end = 0;

    ~Trip() {
        if (ticket.get() != nullptr) {
            pxw_ticket_wait(ticket.get(), -1);
        }
    }
};

class VideoRun {
public:
    VideoRun(const Options& options, const pixweld::Context& context, pixweld::Graph& graph)
        : options_(options), graph_(graph), results_(options.results) {
        for (size_t i = 0; i < options.inputs.size(); ++i) {
            VideoInput& input = inputs_.emplace_back(options, i, context, graph);
            leader_ = leader_ == nullptr && !input.is_still() ? &input : leader_;
            if (leader_ != nullptr) {
                warn_if_out_of_step(leader_->files(), input.files());
            }
        }
        check_input_options(options, inputs_);
        for (const std::string& path : options.outputs) {
            outputs_.emplace_back(options, path, context, leader_);
        }
    }

    void run() {
        std::exception_ptr failure;
        for (VideoInput& input : inputs_) {
            input.start();
        }
        std::future<void> writing = std::async(std::launch::async, [this] { write_trips(); });
        try {
            while (submit_next()) {
            }
        } catch (...) {
            failure = std::current_exception();
        }
        trips_.close();
        for (VideoInput& input : inputs_) {
            input.stop();
        }
        try {
            writing.get();
        } catch (...) {
            failure = std::current_exception();
        }
        try {
            if (failure) {
                keep_live_recording();
                std::rethrow_exception(failure);
            }
            if (written_ > 0) {
                finish();
            }
        } catch (const pixweld::Error& error) {
            if (written_ == 0) {
                throw;
            }
            fail(error.status(), "{}\nIt stopped after {}{}.", error.what(), how_far(),
                 is_kept_ ? ", which were kept" : "");
        }
        if (written_ == 0) {
            fail(PXW_ERROR_FILE, "{}there is no frame{}",
                 leader_ != nullptr ? leader_->name() + ": " : "", after_start());
        }
        report_ending();
    }

private:
    [[nodiscard]] std::string how_far() const {
        return fmt::format("{} ({:.2f} s)", counted(written_, "frame"), written_until_);
    }
    [[nodiscard]] const char* after_start() const {
        return options_.video.start > 0 ? " after --start" : "";
    }
    [[nodiscard]] size_t dropped() const { return leader_ != nullptr ? leader_->dropped() : 0; }

    /// The leading input's frame, with the time of the next output frame.
    std::optional<VideoFrame> next_lead() {
        const VideoOptions& video = options_.video;
        if (leader_ != nullptr && video.output_rate.denominator == 0) {
            return leader_->next();
        }
        const pxw_fraction rate =
            video.output_rate.denominator != 0 ? video.output_rate : video.image_rate();
        if (leader_ != nullptr && submitted_ == 0 && leader_->frame_at(0)) {
            first_tick_ = std::llround(leader_->frame_at(0)->time() * in_seconds(rate));
        }
        const pxw_fraction time = {(first_tick_ + submitted_) * rate.denominator, rate.numerator};
        std::optional<VideoFrame> lead =
            leader_ != nullptr ? leader_->frame_at(in_seconds(time)) : VideoFrame();
        const bool is_over = leader_ != nullptr
                                 ? leader_->has_ended_by(in_seconds(time))
                                 : in_seconds(time) >= video.duration - 1e-9 || was_asked_to_stop();
        if (!lead || (is_over && submitted_ > 0)) {
            return std::nullopt;
        }
        lead->frame.time = time;
        lead->duration = {rate.denominator, rate.numerator};
        return lead;
    }

    bool submit_next() {
        const std::optional<VideoFrame> lead = next_lead();
        if (!lead || has_all_stills()) {
            if (lead && !options_.video.given.contains("--start")) { // That picks a frame.
                report_warning(
                    "only the first frame is written; for all, put %d in the output's name");
            }
            return false;
        }
        auto trip = std::make_unique<Trip>();
        std::vector<pixweld::Frame> inputs;
        for (VideoInput& input : inputs_) {
            const std::optional<VideoFrame>& paired = &input == leader_ ? lead
                                                      : input.drops_frames()
                                                          ? input.newest_frame()
                                                          : input.frame_at(lead->time());
            if (!paired) {
                fail(PXW_ERROR_FILE, "{}: there is no frame{}", input.name(), after_start());
            }
            inputs.push_back(trip->inputs.emplace_back(*paired).frame);
            inputs.back().time = lead->frame.time;
        }
        const pxw_frame* leading = leader_ != nullptr ? &lead->frame
                                   : inputs.empty()   ? nullptr
                                                      : inputs.data();
        if (const std::pair size(lead->frame.width, lead->frame.height);
            std::exchange(last_size_, size) != size) {
            graph_.reset();
        }
        std::vector<const pxw_frame*> targets(graph_.output_count());
        trip->outputs.reserve(outputs_.size());
        for (uint32_t i = 0; i < outputs_.size(); ++i) {
            pixweld::Frame natural = graph_.describe_output(inputs, i);
            natural.time = lead->frame.time;
            VideoFrame& output =
                trip->outputs.emplace_back(outputs_[i].make_frame(natural, leading));
            output.duration = lead->duration;
            targets[i] = output.pixels ? &output.frame : nullptr;
        }
        trip->end = lead->end();
        trip->ticket = graph_.submit(inputs, targets);
        ++submitted_;
        return trips_.push(std::move(trip));
    }

    [[nodiscard]] bool has_all_stills() const {
        return !options_.results &&
               std::all_of(outputs_.begin(), outputs_.end(),
                           [](const VideoOutput& output) { return output.is_full(); });
    }

    void write_trips() {
        VideoProgress progress(leader_ != nullptr ? leader_->info().duration
                                                  : options_.video.duration);
        try {
            while (const std::optional<std::unique_ptr<Trip>> trip = trips_.pop()) {
                write(**trip);
                progress.show(written_, written_until_, dropped());
            }
        } catch (...) {
            trips_.close();
            for (VideoInput& input : inputs_) {
                input.ask_to_stop(); // The other thread may be waiting for a silent one.
            }
            throw;
        }
    }

    void write(const Trip& trip) {
        const pxw_timings& timings = trip.ticket.timings();
        compile_ms_ += timings.compile_ms;
        transfer_ms_ += timings.upload_ms + timings.readback_ms;
        pass_ms_ = std::accumulate(timings.pass_ms, timings.pass_ms + timings.pass_count, pass_ms_);
        const Stopwatch clock;
        for (uint32_t i = 0; i < outputs_.size(); ++i) {
            if (trip.ticket.wrote_output(i)) {
                outputs_[i].write(trip.outputs[i]);
            }
        }
        encode_ms_ += clock.milliseconds();
        if (options_.results) {
            results_.add(results_json(written_, trip.ticket.results()));
        }
        ++written_;
        written_until_ = trip.end;
    }

    void finish() {
        for (VideoOutput& output : outputs_) {
            output.finish();
        }
        results_.finish();
    }

    /// What came from a live source cannot be had again, so it outlives a failure.
    void keep_live_recording() {
        if (written_ == 0 || leader_ == nullptr || leader_->info().is_live == 0) {
            return;
        }
        for (VideoOutput& output : outputs_) {
            try {
                if (!output.has_failed()) {
                    output.finish();
                    is_kept_ = true;
                }
            } catch (const pixweld::Error& error) {
                report_error(error);
            }
        }
        try {
            results_.finish();
        } catch (const pixweld::Error& error) {
            report_error(error);
        }
    }

    void report_ending() const {
        if (was_asked_to_stop()) {
            report(fmt::format("stopped after {}, which were kept", how_far()));
        }
        if (dropped() != 0) {
            report(fmt::format("{} written, and {} dropped to keep up", counted(written_, "frame"),
                               dropped()));
        }
        if (options_.timings) {
            const auto count = static_cast<double>(written_);
            report(fmt::format("{} at {:.1f} fps; compile {:.2f} ms; for each frame, transfers "
                               "{:.3f} ms, passes {:.3f} ms, encode {:.2f} ms",
                               how_far(), 1000 * count / clock_.milliseconds(), compile_ms_,
                               transfer_ms_ / count, pass_ms_ / count, encode_ms_ / count));
            report_decoders();
        }
    }

    void report_decoders() const {
        for (const VideoInput& input : inputs_) {
            pxw_source_info info = PXW_INIT(pxw_source_info);
            if (input.source() != nullptr) {
                pixweld::check(pxw_source_get_info(input.source(), &info));
            }
            if (info.decoded_on != nullptr) {
                report(fmt::format("{}: decoded on {}", input.name(), info.decoded_on));
            }
        }
    }

    const Options& options_;
    pixweld::Graph& graph_;

    Stopwatch clock_;
    std::deque<VideoInput> inputs_;
    VideoInput* leader_ = nullptr; ///< The first input that is not a still.
    std::deque<VideoOutput> outputs_;
    BoundedQueue<std::unique_ptr<Trip>> trips_{2};

    int64_t submitted_ = 0;
    int64_t first_tick_ = 0;
    std::pair<uint32_t, uint32_t> last_size_;

    // These are the writing thread's, until it ends.
    size_t written_ = 0;
    double written_until_ = 0;
    ResultsFile results_;
    double compile_ms_ = 0;
    double transfer_ms_ = 0;
    double pass_ms_ = 0;
    double encode_ms_ = 0;
    bool is_kept_ = false;
};

bool is_pipe(const std::string& output) {
    std::error_code missing;
    return output == "-" || std::filesystem::is_fifo(output, missing);
}

} // namespace

void run_video(const Options& options) {
    const std::string text = read_graph_text(options);
    const pixweld::Context context = open_context(options);
    pixweld::Graph graph = make_graph(context, text, options, PXW_GRAPH_NO_SPARE_KERNELS);
    check_graph_files_are_spared(context, graph, options.outputs, options);
    check_input_count(graph, options.inputs.size());
    if (!options.outputs.empty()) {
        check_output_count(graph, options.outputs.size());
    }
    const InterruptsAsRequests interrupts;
    // A file that waits for a slow disk must not be given up.
    if (std::ranges::all_of(options.outputs, is_pipe) &&
        (!options.results || is_standard_output(options.results))) {
        end_if_stalled_after_request();
    }
    try {
        VideoRun(options, context, graph).run();
        if (options.timings && context.device().kind != PXW_DEVICE_CPU) {
            report(fmt::format("{} bytes uploaded and {} read back", context.stats().bytes_uploaded,
                               context.stats().bytes_downloaded));
        }
    } catch (const pixweld::Error& error) {
        if (was_asked_to_stop()) {
            report_error(error); // The signal ends the program before main could.
        }
        throw;
    }
}

} // namespace cli
