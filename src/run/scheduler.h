#pragma once

#include "run/frame_runner.h"

namespace pxw::run {

/// Runs one graph's frames, a few at a time, starting them in the order they came.
class Scheduler {
public:
    Scheduler(const std::shared_ptr<Context>& context, uint32_t frames_in_flight, void* stream,
              const TileOptions& tiles);
    ~Scheduler() { stop(); }
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    /// Returns at once; a thread of the scheduler's runs the frame. These complete in order.
    /// On a caller's stream or thread it is run(), which from a callback waits until that returns.
    void submit(pxw_ticket& ticket);
    /// Runs the frame on this thread, in its turn, which saves waking another.
    void run(pxw_ticket& ticket);
    /// Cancels the frames that have not started, takes no more, and waits for the rest.
    void stop();
    /// For a callback, which cannot wait: the last thread to leave the scheduler calls `destroy`.
    /// It needs no memory and no new thread, so it cannot fail.
    void stop_later(void (*destroy)(pxw_graph*), pxw_graph* owner);
    /// Whether this thread is in the callback of one of the frames.
    [[nodiscard]] bool is_calling_back() const;

private:
    void enqueue(pxw_ticket& ticket, bool runs_on_caller);
    void refuse_more(); ///< Under the mutex.
    void serve();
    void leave(std::unique_lock<std::mutex>& lock);
    void run_first(std::unique_lock<std::mutex>& lock);
    void execute(pxw_ticket& ticket, FrameRunner& slot, History::Turn& turn);

    Context& context_;
    bool has_workers_;
    History history_;
    std::vector<FrameRunner> slots_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<FrameRunner*> free_slots_;
    pxw_ticket* first_ = nullptr;
    pxw_ticket* last_ = nullptr;
    uint64_t submitted_ = 0;
    uint64_t completed_ = 0;
    uint32_t running_ = 0;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
    uint32_t threads_inside_ = 0; ///< Workers, and callers of run().
    void (*destroy_)(pxw_graph*) = nullptr;
    pxw_graph* owner_ = nullptr;
};

} // namespace pxw::run
