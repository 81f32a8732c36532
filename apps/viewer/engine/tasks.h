#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <stdexcept>
#include <string>
#include <thread>

namespace viewer {

/// Slow work for the window, each piece on a thread of its own.
class Tasks {
public:
    /// What is left to do on the window's thread.
    using Ending = std::function<void()>;

    explicit Tasks(std::function<void()> on_news) : on_news_(std::move(on_news)) {}

    void start(std::function<Ending()> work) {
        Task& task = tasks_.emplace_back();
        task.thread = std::jthread([this, &task, work = std::move(work)] {
            try {
                task.ending = work();
            } catch (...) {
                task.ending = [failure = std::current_exception()] {
                    std::rethrow_exception(failure);
                };
            }
            task.is_done = true;
            on_news_();
        });
    }

    /// Ends one task that is done, if there is one, and throws what its work threw.
    bool end_one() {
        const auto task =
            std::ranges::find_if(tasks_, [](const Task& each) { return each.is_done.load(); });
        if (task == tasks_.end()) {
            return false;
        }
        const Ending ending = std::move(task->ending);
        tasks_.erase(task);
        ending();
        return true;
    }

    [[nodiscard]] bool is_busy() const { return !tasks_.empty(); }

private:
    struct Task {
        Ending ending;
        std::atomic<bool> is_done = false;
        std::jthread thread;
    };

    std::function<void()> on_news_;
    std::list<Task> tasks_;
};

} // namespace viewer
