#include "run/scheduler.h"

#include "core/exit_gate.h"

#include <algorithm>
#include <utility>

namespace pxw::run {
namespace {

thread_local const Scheduler* calling_back = nullptr;

} // namespace

bool Scheduler::is_calling_back() const { return calling_back == this; }

Scheduler::Scheduler(const std::shared_ptr<Context>& context, uint32_t frames_in_flight,
                     void* stream, const TileOptions& tiles)
    : context_(*context), has_workers_(stream == nullptr && !context->traits().is_bound_to_thread),
      history_(context) {
    if (stream != nullptr && !context->device().make_commands_on(stream)) {
        fail(PXW_ERROR_UNSUPPORTED, "the back end '{}' takes no stream", context->entry().backend);
    }
    slots_.reserve(frames_in_flight);
    for (uint32_t i = 0; i < frames_in_flight; ++i) {
        free_slots_.push_back(&slots_.emplace_back(context, stream, tiles));
    }
}

void Scheduler::submit(pxw_ticket& ticket) {
    if (!has_workers_ && !is_calling_back()) {
        run(ticket);
        return;
    }
    ExitGate::watch_this_thread();
    const std::lock_guard lock(mutex_);
    const uint64_t unfinished = submitted_ - completed_;
    if (has_workers_ && !stopping_ && workers_.size() < slots_.size() &&
        workers_.size() <= unfinished) {
        workers_.emplace_back([this] { serve(); });
        ++threads_inside_;
    }
    enqueue(ticket, false);
    changed_.notify_all();
}

void Scheduler::run(pxw_ticket& ticket) {
    std::unique_lock lock(mutex_);
    if (is_calling_back()) {
        fail(PXW_ERROR_ARGUMENT,
             "a frame's callback cannot wait for a later frame of its graph: use pxw_graph_submit");
    }
    enqueue(ticket, true);
    ++threads_inside_;
    changed_.wait(lock, [&] { return first_ == &ticket && !free_slots_.empty(); });
    run_first(lock);
    // With no workers, this thread also runs what callbacks submit.
    while (!has_workers_ && first_ != nullptr && !first_->runs_on_caller) {
        if (free_slots_.empty()) {
            changed_.wait(lock);
        } else {
            run_first(lock);
        }
    }
    leave(lock);
}

void Scheduler::refuse_more() {
    stopping_ = true;
    for (pxw_ticket* ticket = first_; ticket != nullptr; ticket = ticket->next) {
        ticket->cancelled = true;
    }
    changed_.notify_all();
}

void Scheduler::stop() {
    {
        std::unique_lock lock(mutex_);
        refuse_more();
        changed_.wait(lock, [&] { return first_ == nullptr && running_ == 0; });
    }
    for (std::thread& worker : workers_) {
        worker.get_id() == std::this_thread::get_id() ? worker.detach() : worker.join();
    }
    workers_.clear();
}

void Scheduler::stop_later(void (*destroy)(pxw_graph*), pxw_graph* owner) {
    const std::lock_guard lock(mutex_);
    refuse_more();
    destroy_ = destroy;
    owner_ = owner;
}

void Scheduler::leave(std::unique_lock<std::mutex>& lock) {
    if (--threads_inside_ == 0 && destroy_ != nullptr) {
        lock.unlock();
        destroy_(owner_);
    }
}

void Scheduler::enqueue(pxw_ticket& ticket, bool runs_on_caller) {
    if (stopping_) {
        fail(PXW_ERROR_CANCELLED, "the graph is being destroyed");
    }
    ticket.retain();
    ticket.next = nullptr;
    ticket.turn = runs_on_caller ? 0 : submitted_++;
    ticket.runs_on_caller = runs_on_caller;
    (first_ == nullptr ? first_ : last_->next) = &ticket;
    last_ = &ticket;
}

void Scheduler::serve() {
    std::unique_lock lock(mutex_);
    while (!stopping_ || first_ != nullptr) {
        if (first_ != nullptr && !first_->runs_on_caller && !free_slots_.empty()) {
            run_first(lock);
        } else {
            changed_.wait(lock);
        }
    }
    leave(lock);
}

void Scheduler::run_first(std::unique_lock<std::mutex>& lock) {
    TicketRef ticket(first_);
    first_ = first_->next;
    FrameRunner* slot = free_slots_.back();
    free_slots_.pop_back();
    ++running_;
    if (first_ != nullptr || stopping_) {
        changed_.notify_all();
    }

    {
        History::Turn turn = history_.take_turn(*ticket->job.binding);
        std::ranges::for_each(ticket->job.native_turns, &NativeTurn::take);
        lock.unlock();
        execute(*ticket, *slot, turn);
        std::ranges::for_each(ticket->job.native_turns, &NativeTurn::end);
    }
    lock.lock();

    // The last is taken first, and one that is busy would hold the next frame up.
    free_slots_.insert(slot->is_busy() ? free_slots_.begin() : free_slots_.end(), slot);
    if (first_ != nullptr) {
        changed_.notify_all();
    }
    const bool is_ordered = !ticket->runs_on_caller;
    changed_.wait(lock, [&] { return !is_ordered || completed_ == ticket->turn; });

    lock.unlock();
    const Scheduler* outer = std::exchange(calling_back, this);
    ticket->complete();
    calling_back = outer;
    ticket.reset();
    lock.lock();

    completed_ += is_ordered ? 1 : 0;
    if (--running_ > 0 || stopping_) {
        changed_.notify_all();
    }
}

void Scheduler::execute(pxw_ticket& ticket, FrameRunner& slot, History::Turn& turn) {
    try {
        slot.run(ticket, turn);
    } catch (...) {
        ticket.report.failure = current_failure();
        if (ticket.report.failure.status != PXW_ERROR_CANCELLED) {
            context_.log.write(PXW_LOG_ERROR, ticket.report.failure.message);
        }
    }
}

} // namespace pxw::run
