#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace viewer {

using Clock = std::chrono::steady_clock;

/// Wakes one thread. A ring that comes before the wait is not lost.
class Bell {
public:
    void ring() {
        const std::lock_guard lock(mutex_);
        has_rung_ = true;
        rung_.notify_one();
    }

    void wait(double most_seconds = 60) {
        std::unique_lock lock(mutex_);
        rung_.wait_for(lock, std::chrono::duration<double>(most_seconds),
                       [&] { return has_rung_; });
        has_rung_ = false;
    }

private:
    std::mutex mutex_;
    std::condition_variable rung_;
    bool has_rung_ = false;
};

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace viewer
