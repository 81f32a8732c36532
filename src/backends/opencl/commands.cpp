#include "backends/opencl/commands.h"

#include "backends/opencl/kernel.h"
#include "backends/reuse.h"
#include "core/error.h"

#include <algorithm>
#include <utility>

namespace pxw::backend::opencl {
namespace {

/// Null if it is on the device.
std::byte* on_host(const Address& address) {
    ensure(address.buffer != nullptr, "OpenCL was given an address outside its buffers");
    std::byte* start = address.buffer->host_address();
    return start != nullptr ? start + address.offset : nullptr;
}

/// The block, then the planes.
const Address& argument_of(const Dispatch& dispatch, size_t index) {
    return index == 0 ? dispatch.block : dispatch.planes[index - 1];
}

/// OpenCL 1.2 cannot record commands, so they are enqueued anew for each frame. A step that names
/// host memory works on a stand-in on the device, with a copy before or after.
class OpenclCommands final : public Commands {
public:
    explicit OpenclCommands(const Gpu& gpu)
        : gpu_(gpu), api_(gpu.api()), queue_(gpu.make_queue(CL_QUEUE_PROFILING_ENABLE)) {}

    ~OpenclCommands() override { finish(); }
    OpenclCommands(const OpenclCommands&) = delete;
    OpenclCommands& operator=(const OpenclCommands&) = delete;

    void record(std::span<const Step> steps) override {
        check(finish(), "clFinish");
        steps_ = {};
        for (StandIn& stand_in : stand_ins_) {
            stand_in.needed = 0;
        }
        size_t most_events = 0;
        for (const Step& step : steps) {
            most_events +=
                std::visit([this](const auto& kind) { return this->prepare(kind); }, step);
        }
        for (StandIn& stand_in : stand_ins_) {
            fit(stand_in);
        }
        events_.reserve(most_events);
        step_ends_.resize(steps.size());
        steps_ = steps;
    }

    void submit() override {
        check(finish(), "clFinish");
        is_running_ = true;
        for (size_t i = 0; i < steps_.size(); ++i) {
            std::visit([this](const auto& step) { enqueue(step); }, steps_[i]);
            step_ends_[i] = events_.size();
        }
        check(api_.clFlush(queue_.get()), "clFlush");
    }

    void wait(std::span<double> step_ms) override {
        ensure(is_running_, "commands were awaited and not submitted");
        // Unlike clFinish, this must tell of a command that failed.
        if (!events_.empty()) {
            check(api_.clWaitForEvents(static_cast<cl_uint>(events_.size()), events_.data()),
                  "clWaitForEvents");
        }
        for (size_t i = 0; i < std::min(step_ms.size(), step_ends_.size()); ++i) {
            step_ms[i] = milliseconds(i == 0 ? 0 : step_ends_[i - 1], step_ends_[i]);
        }
        check(finish(), "clFinish");
    }

private:
    /// Serves the argument of the same index in every step, since the steps run in turn.
    struct StandIn {
        Owned<cl_mem> memory = {nullptr, nullptr};
        size_t bytes = 0;
        size_t needed = 0;
    };

    cl_int finish() {
        const cl_int result =
            std::exchange(is_running_, false) ? api_.clFinish(queue_.get()) : CL_SUCCESS;
        for (cl_event event : events_) {
            if (event != nullptr) {
                api_.clReleaseEvent(event);
            }
        }
        events_.clear();
        return result;
    }

    /// Each gives the most events that the step can make.
    size_t prepare(const Copy& copy) {
        if (on_host(copy.from) != nullptr && on_host(copy.to) != nullptr) {
            need_stand_in(0, copy.from.bytes);
        }
        return 2;
    }

    size_t prepare(const Dispatch& dispatch) {
        const size_t count = 1 + dispatch.planes.size();
        arguments_.reserve(count);
        for (size_t i = 0; i < count; ++i) {
            if (const Address& address = argument_of(dispatch, i); on_host(address) != nullptr) {
                need_stand_in(i, address.bytes);
            }
        }
        return 1 + 2 * count;
    }

    static size_t prepare(const Foreign& /*foreign*/) { return 2; }

    void need_stand_in(size_t index, size_t bytes) {
        stand_ins_.resize(std::max(stand_ins_.size(), index + 1));
        stand_ins_[index].needed = std::max(stand_ins_[index].needed, bytes);
    }

    void fit(StandIn& stand_in) {
        const size_t needed = stand_in.needed;
        if (needed > 0 && !is_worth_keeping(stand_in.bytes, needed)) {
            stand_in = {};
            stand_in = {gpu_.make_memory(needed), needed, needed};
        }
    }

    [[nodiscard]] Place place_of(const Address& address, size_t stand_in) const {
        return on_host(address) != nullptr ? Place{stand_ins_[stand_in].memory.get()}
                                           : Place{memory_at(address), address.offset};
    }

    cl_event* next_event() { return &events_.emplace_back(); }

    void upload(const std::byte* from, const Place& to, size_t bytes) {
        check(api_.clEnqueueWriteBuffer(queue_.get(), to.memory, CL_FALSE, to.offset, bytes, from,
                                        0, nullptr, next_event()),
              "clEnqueueWriteBuffer");
    }

    void download(const Place& from, std::byte* to, size_t bytes) {
        check(api_.clEnqueueReadBuffer(queue_.get(), from.memory, CL_FALSE, from.offset, bytes, to,
                                       0, nullptr, next_event()),
              "clEnqueueReadBuffer");
    }

    void enqueue(const Copy& copy) {
        const size_t bytes = copy.from.bytes;
        if (bytes == 0) {
            return;
        }
        const std::byte* const source = on_host(copy.from);
        std::byte* const target = on_host(copy.to);
        if (source != nullptr) {
            upload(source, place_of(copy.to, 0), bytes);
        }
        if (target != nullptr) {
            download(place_of(copy.from, 0), target, bytes);
        }
        if (source == nullptr && target == nullptr) {
            check(api_.clEnqueueCopyBuffer(queue_.get(), memory_at(copy.from), memory_at(copy.to),
                                           copy.from.offset, copy.to.offset, bytes, 0, nullptr,
                                           next_event()),
                  "clEnqueueCopyBuffer");
        }
    }

    void enqueue(const Dispatch& dispatch) {
        const auto& kernel = static_cast<const OpenclKernel&>(*dispatch.kernel);
        const compute::Grid grid = kernel.grid_for(dispatch);
        arguments_.clear();
        for (uint32_t i = 0; i <= dispatch.planes.size(); ++i) {
            const Address& address = argument_of(dispatch, i);
            arguments_.push_back(place_of(address, i));
            if (on_host(address) != nullptr && (i == 0 || !kernel.fills(dispatch, i - 1))) {
                upload(on_host(address), arguments_[i], address.bytes);
            }
        }
        kernel.enqueue(queue_.get(), arguments_, grid, next_event());
        for (uint32_t plane = 0; plane < dispatch.planes.size(); ++plane) {
            const Address& address = dispatch.planes[plane];
            if (on_host(address) != nullptr && kernel.writes(plane)) {
                download(arguments_[1 + plane], on_host(address), address.bytes);
            }
        }
    }

    /// Between two markers, which time it.
    void enqueue(const Foreign& foreign) {
        const auto mark = [&] {
            check(api_.clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, next_event()),
                  "clEnqueueMarkerWithWaitList");
        };
        mark();
        foreign.work->add_to(queue_.get());
        mark();
    }

    /// From the start of the first of those events to the end of the last.
    [[nodiscard]] double milliseconds(size_t first, size_t end) const {
        if (first == end) {
            return 0;
        }
        const auto clock = [&](size_t event, cl_profiling_info moment) {
            cl_ulong nanoseconds = 0;
            check(api_.clGetEventProfilingInfo(events_[event], moment, sizeof nanoseconds,
                                               &nanoseconds, nullptr),
                  "clGetEventProfilingInfo");
            return nanoseconds;
        };
        const cl_ulong started = clock(first, CL_PROFILING_COMMAND_START);
        const cl_ulong ended = std::max(started, clock(end - 1, CL_PROFILING_COMMAND_END));
        return static_cast<double>(ended - started) * 1e-6;
    }

    const Gpu& gpu_;
    const Api& api_;
    Owned<cl_command_queue> queue_;
    std::span<const Step> steps_;
    std::vector<StandIn> stand_ins_;
    std::vector<Place> arguments_;
    std::vector<cl_event> events_;
    std::vector<size_t> step_ends_; ///< In `events_`.
    bool is_running_ = false;
};

} // namespace

std::unique_ptr<Commands> make_commands(const Gpu& gpu) {
    return std::make_unique<OpenclCommands>(gpu);
}

} // namespace pxw::backend::opencl
