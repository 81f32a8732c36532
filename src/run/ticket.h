#pragma once

#include "core/error.h"
#include "os/stopwatch.h"
#include "run/approach.h"
#include "run/native_instance.h"
#include "run/results.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace pxw::run {

struct Binding;
class TicketPool;

/// What a frame borrows, until it is done.
struct Job {
    std::shared_ptr<const Binding> binding;            ///< Of a batch, its last picture's.
    std::vector<std::shared_ptr<const Binding>> batch; ///< For each picture, if there are several.
    std::vector<BoundFrame> inputs;                    ///< Picture after picture.
    std::vector<BoundFrame> outputs;
    Demand demand;
    Approach approach = Approach::Whole;
    uint64_t epoch = 0; ///< How often the graph had been reset.
    plan::Moment moment;
    std::vector<NativeTurn> native_turns; ///< For each of the binding's instances.
    pxw_done_callback on_done = nullptr;
    pxw_progress_callback on_progress = nullptr;
    void* user = nullptr;
    void* stream = nullptr; ///< If the frame is done once its work is on this one.
    /// The device has all the work, or never will.
    std::atomic<bool> is_on_device = false;

    [[nodiscard]] std::span<const std::shared_ptr<const Binding>> bindings() const {
        return batch.empty() ? std::span(&binding, 1) : std::span(batch);
    }
    [[nodiscard]] std::span<const BoundFrame> inputs_of(size_t picture) const {
        const size_t count = inputs.size() / bindings().size();
        return std::span(inputs).subspan(picture * count, count);
    }
    [[nodiscard]] std::span<const BoundFrame> outputs_of(size_t picture) const {
        const size_t count = outputs.size() / bindings().size();
        return std::span(outputs).subspan(picture * count, count);
    }
    /// Whether one of that picture's outputs is written over the input.
    [[nodiscard]] bool overwrites(const BoundFrame& input, size_t picture = 0) const;

    void note_on_device() {
        is_on_device = true;
        is_on_device.notify_all();
    }
};

struct Report {
    Failure failure;
    pxw_timings timings = {};
    std::vector<double> pass_ms;
    std::vector<bool> wrote;
    std::vector<pxw_route> input_routes;
    std::vector<pxw_route> output_routes;
    Results results;
};

} // namespace pxw::run

/// One submitted frame. The scheduler and the caller each hold a reference.
struct pxw_ticket {
    pxw::run::Job job;
    pxw::run::Report report;
    pxw::os::Stopwatch since_submit;
    std::atomic<bool> cancelled = false;

    // The scheduler's own.
    pxw_ticket* next = nullptr;
    uint64_t turn = 0;
    bool runs_on_caller = false;

    void retain() { ++references_; }
    void release();

    /// Publishes the report, calls the callback, and then wakes those who wait.
    void complete();
    /// Null until complete() has begun.
    [[nodiscard]] const pxw::run::Report* result() const { return has_report_ ? &report : nullptr; }
    /// A negative timeout has no end. Gives whether the frame is done.
    bool wait(double timeout_ms);

private:
    friend class pxw::run::TicketPool;

    std::shared_ptr<pxw::run::TicketPool> pool_;
    std::atomic<uint32_t> references_ = 0;
    std::atomic<bool> has_report_ = false;
    std::mutex mutex_;
    std::condition_variable became_done_;
    bool done_ = false;
};

namespace pxw::run {

struct TicketReleaser {
    void operator()(pxw_ticket* ticket) const { ticket->release(); }
};
using TicketRef = std::unique_ptr<pxw_ticket, TicketReleaser>;

/// Reuses tickets, with their vectors, so that a flowing graph allocates nothing.
class TicketPool : public std::enable_shared_from_this<TicketPool> {
public:
    TicketPool();
    TicketRef take();
    void give_back(pxw_ticket* ticket);

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<pxw_ticket>> spare_;
};

} // namespace pxw::run
