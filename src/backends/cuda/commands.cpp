#include "backends/cuda/commands.h"

#include "backends/cuda/buffer.h"
#include "backends/cuda/replay.h"
#include "core/error.h"

#include <algorithm>
#include <cstdlib>

namespace pxw::backend::cuda {
namespace {

/// A graph takes longer to start than this many kernels with no stamps between them.
constexpr size_t most_launches_outside_a_graph = 2;

bool graphs_are_wanted() {
    const char* variable = std::getenv("PIXWELD_CUDA_GRAPHS");
    return variable == nullptr || std::string_view(variable) != "0";
}

/// The steps up to the last large copy or foreign work go straight onto the stream, where a copy
/// hides the cost of starting them. The rest, which are all kernels, are one graph.
class CudaCommands final : public Commands {
public:
    CudaCommands(Context context, const SmallCopier& copier, Stream stream)
        : context_(context), copier_(copier), stream_(stream) {
        const Current current(context);
        if (stream == nullptr) {
            own_stream_ = {context, api().cuStreamCreate, stream_non_blocking};
            stream_ = own_stream_.get();
        }
        check_stream(context, stream_);
        done_ = {context, api().cuEventCreate, event_untimed};
    }

    // NOLINTNEXTLINE(bugprone-exception-escape): The driver is loaded by now.
    ~CudaCommands() override {
        // The caller's stream may be gone, unless a submit has just failed before `done_`.
        if (is_running_ && is_done_recorded_) {
            call_quietly(context_, api().cuEventSynchronize, done_.get());
        } else if (is_running_) {
            call_quietly(context_, api().cuStreamSynchronize, stream_);
        }
    }
    CudaCommands(const CudaCommands&) = delete;
    CudaCommands& operator=(const CudaCommands&) = delete;

    void record(std::span<const Step> steps) override {
        const Current current(context_);
        finish();
        is_recorded_ = false;
        while (marks_.size() <= steps.size() - untimed_steps) {
            marks_.emplace_back(context_, api().cuEventCreate, event_timed);
        }
        steps_ = steps;
        launches_.resize(steps.size());
        const bool is_brief =
            untimed_steps == steps.size() && steps.size() <= most_launches_outside_a_graph;
        streamed_ = uses_graphs_ && !is_brief ? 0 : steps.size();
        for (size_t i = 0; i < steps.size(); ++i) {
            launches_[i] =
                std::visit([this](const auto& step) { return this->launch_of(step); }, steps[i]);
            streamed_ = launches_[i].code ? streamed_ : std::max(streamed_, i + 1);
        }

        const auto launches = std::span(launches_).subspan(streamed_);
        const auto marks = std::span(marks_)
                               .first(steps.size() - untimed_steps + 1)
                               .subspan(std::max(streamed_, untimed_steps) - untimed_steps);
        if (launches.empty()) {
            replay_.reset();
        } else if (replay_ && replay_->fits(launches, marks)) {
            replay_->update(launches);
        } else {
            replay_.emplace(context_, launches, marks);
        }
        is_recorded_ = true;
    }

    void submit() override {
        ensure(is_recorded_, "commands were submitted and not recorded");
        const Current current(context_);
        finish();
        is_running_ = true;
        is_done_recorded_ = false;
        for (size_t i = 0; i < streamed_; ++i) {
            if (i >= untimed_steps) {
                api().cuEventRecord(mark_before(i), stream_);
            }
            start_step(i);
        }
        if (replay_) {
            replay_->start(stream_);
        } else if (untimed_steps < streamed_) {
            api().cuEventRecord(mark_before(streamed_), stream_);
        }
        api().cuEventRecord(done_.get(), stream_);
        is_done_recorded_ = true;
    }

    void wait(std::span<double> step_ms) override {
        ensure(is_running_, "commands were awaited and not submitted");
        const Current current(context_);
        finish();
        for (size_t i = 0; i < std::min(step_ms.size(), steps_.size()); ++i) {
            float ms = 0;
            if (i >= untimed_steps) {
                api().cuEventElapsedTime(&ms, mark_before(i), mark_before(i + 1));
            }
            step_ms[i] = std::max(ms, 0.0F);
        }
    }

    void await_stream() override {
        const Current current(context_);
        api().cuStreamSynchronize(stream_);
    }

private:
    /// Waits for these steps alone, and not for what the caller has put on the stream since.
    void finish() {
        if (is_running_) {
            api().cuEventSynchronize(done_.get());
            is_running_ = false;
        }
    }

    [[nodiscard]] Event mark_before(size_t step) const {
        return marks_[step - untimed_steps].get();
    }

    /// A large copy has no code.
    [[nodiscard]] Launch launch_of(const Copy& copy) const {
        return copy.from.bytes <= SmallCopier::most_bytes ? copier_.launch(copy) : Launch();
    }

    [[nodiscard]] static Launch launch_of(const Dispatch& dispatch) {
        return static_cast<const CudaKernel*>(dispatch.kernel)->launch(dispatch);
    }

    [[nodiscard]] static Launch launch_of(const Foreign& /*foreign*/) { return {}; }

    void start_step(size_t index) const {
        if (const auto* foreign = std::get_if<Foreign>(&steps_[index])) {
            foreign->work->add_to(stream_);
            return;
        }
        if (launches_[index].code) {
            Described(launches_[index]).start(stream_);
            return;
        }
        const Copy& copy = std::get<Copy>(steps_[index]);
        api().cuMemcpyAsync(pointer_to(copy.to), pointer_to(copy.from), copy.from.bytes, stream_);
    }

    Context context_;
    const SmallCopier& copier_;
    Owned<Stream, &Api::cuStreamDestroy> own_stream_;
    Stream stream_;
    OwnedEvent done_;
    std::vector<OwnedEvent> marks_;
    std::span<const Step> steps_;
    std::vector<Launch> launches_; ///< By step.
    size_t streamed_ = 0;          ///< How many steps come before the graph.
    std::optional<Replay> replay_;
    bool uses_graphs_ = graphs_are_wanted();
    bool is_recorded_ = false;
    bool is_running_ = false;
    bool is_done_recorded_ = false;
};

} // namespace

void check_stream(Context context, Stream stream) {
    Context owner = nullptr;
    api().cuStreamGetCtx(stream, &owner);
    if (owner != context) {
        fail(PXW_ERROR_ARGUMENT, "the stream is not of this device's primary context");
    }
}

std::unique_ptr<Commands> make_commands(Context context, const SmallCopier& copier, Stream stream) {
    return std::make_unique<CudaCommands>(context, copier, stream);
}

} // namespace pxw::backend::cuda
