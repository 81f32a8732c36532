#include "core/thread_pool.h"

#include "os/cores.h"

#include <algorithm>

namespace pxw {

ThreadPool::ThreadPool(unsigned threads) : threads_(threads == 0 ? os::usable_cores() : threads) {}

ThreadPool::~ThreadPool() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& worker : workers_) {
        worker.join();
    }
}

void ThreadPool::start_workers() {
    try {
        while (workers_.size() + 1 < threads_) {
            workers_.emplace_back([this] { serve(); });
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): fewer can do the work.
    }
}

void ThreadPool::run(Loop& loop) {
    if (loop.count > 1 && threads_ > 1) {
        std::unique_lock lock(mutex_);
        start_workers();
        loop.later = loops_;
        loops_ = &loop;
        lock.unlock();
        work_arrived_.notify_all();

        take_items(loop);

        lock.lock();
        Loop** link = &loops_;
        while (*link != &loop) {
            link = &(*link)->later;
        }
        *link = loop.later;
        helper_left_.wait(lock, [&] { return loop.helpers == 0; });
    } else {
        take_items(loop);
    }
    if (loop.error) {
        std::rethrow_exception(loop.error);
    }
}

void ThreadPool::take_items(Loop& loop) {
    try {
        for (size_t i = loop.next++; i < loop.count; i = loop.next++) {
            loop.call(loop.body, i);
        }
    } catch (...) {
        loop.next = loop.count;
        const std::lock_guard lock(mutex_);
        if (!loop.error) {
            loop.error = std::current_exception();
        }
    }
}

ThreadPool::Loop* ThreadPool::least_helped() const {
    Loop* best = nullptr;
    for (Loop* loop = loops_; loop != nullptr; loop = loop->later) {
        if (loop->next < loop->count && (best == nullptr || loop->helpers <= best->helpers)) {
            best = loop;
        }
    }
    return best;
}

void ThreadPool::serve() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        Loop* loop = least_helped();
        if (loop == nullptr) {
            work_arrived_.wait(lock);
            continue;
        }
        ++loop->helpers;
        lock.unlock();
        take_items(*loop);
        lock.lock();
        if (--loop->helpers == 0) {
            helper_left_.notify_all();
        }
    }
}

} // namespace pxw
