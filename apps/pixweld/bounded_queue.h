#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace cli {

/// Passes items from one thread to another. Either side may close it.
template <typename T> class BoundedQueue {
public:
    explicit BoundedQueue(size_t capacity) : capacity_(capacity) {}

    /// Waits for room. False if the queue is closed.
    bool push(T item) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return is_closed_ || items_.size() < capacity_; });
        return add(std::move(item));
    }

    /// Makes room by dropping the oldest item.
    bool push_over(T item) {
        const std::lock_guard lock(mutex_);
        if (!is_closed_ && items_.size() == capacity_) {
            items_.pop_front();
            ++dropped_;
        }
        return add(std::move(item));
    }

    /// Nothing once it is closed and empty or, without `waits`, while it is empty.
    std::optional<T> pop(bool waits = true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !waits || is_closed_ || !items_.empty(); });
        if (items_.empty()) {
            return std::nullopt;
        }
        std::optional<T> item = std::move(items_.front());
        items_.pop_front();
        changed_.notify_all();
        return item;
    }

    void close() {
        const std::lock_guard lock(mutex_);
        is_closed_ = true;
        changed_.notify_all();
    }

    [[nodiscard]] size_t dropped() const {
        const std::lock_guard lock(mutex_);
        return dropped_;
    }

private:
    bool add(T item) {
        if (!is_closed_) {
            items_.push_back(std::move(item));
            changed_.notify_all();
        }
        return !is_closed_;
    }

    size_t capacity_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<T> items_;
    size_t dropped_ = 0;
    bool is_closed_ = false;
};

} // namespace cli
