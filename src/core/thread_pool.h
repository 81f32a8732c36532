#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace pxw {

/// Shares loops among threads. A caller works on its own loop, so it never queues behind another.
class ThreadPool {
public:
    /// `threads` counts the caller; 0 means every core that the process may use.
    explicit ThreadPool(unsigned threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    [[nodiscard]] unsigned threads() const { return threads_; }

    /// Calls body(i) for each i below `count` and rethrows the first exception. Allocates nothing.
    template <typename Body> void for_each(size_t count, const Body& body) {
        Loop loop;
        loop.count = count;
        loop.body = &body;
        loop.call = [](const void* erased, size_t i) { (*static_cast<const Body*>(erased))(i); };
        run(loop);
    }

private:
    struct Loop {
        size_t count = 0;
        const void* body = nullptr;
        void (*call)(const void*, size_t) = nullptr;
        std::atomic<size_t> next = 0;
        unsigned helpers = 0;
        std::exception_ptr error;
        Loop* later = nullptr;
    };

    void start_workers();
    void run(Loop& loop);
    void take_items(Loop& loop);
    void serve();
    [[nodiscard]] Loop* least_helped() const;

    unsigned threads_;
    std::mutex mutex_;
    std::condition_variable work_arrived_;
    std::condition_variable helper_left_;
    Loop* loops_ = nullptr;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

} // namespace pxw
