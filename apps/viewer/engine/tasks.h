#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

namespace viewer {

/// Slow work for the window, each piece on a thread of its own.
class Tasks {
public:
    /// What is left to do on the window's thread.
    using Ending = std::function<void()>;
    /// A task of a queue starts when the one before it has ended, so that the last has the last
    /// word.
    enum class Queue : uint8_t { None, Opening, Saving };

    explicit Tasks(std::function<void()> on_news) : on_news_(std::move(on_news)) {}

    void start(std::function<Ending()> work, Queue queue = Queue::None) {
        Task& task = tasks_.emplace_back();
        task.work = std::move(work);
        task.queue = queue;
        if (queue == Queue::None || &*std::ranges::find(tasks_, queue, &Task::queue) == &task) {
            launch(task);
        }
    }

    /// Ends one task that is done, if there is one, and throws what its work threw.
    bool end_one() {
        const auto task =
            std::ranges::find_if(tasks_, [](const Task& each) { return each.is_done.load(); });
        if (task == tasks_.end()) {
            return false;
        }
        const Ending ending = std::move(task->ending);
        const Queue queue = task->queue;
        tasks_.erase(task);
        if (const auto next = std::ranges::find(tasks_, queue, &Task::queue);
            queue != Queue::None && next != tasks_.end()) {
            launch(*next);
        }
        ending();
        return true;
    }

    [[nodiscard]] bool is_busy() const { return !tasks_.empty(); }

private:
    struct Task {
        std::function<Ending()> work;
        Queue queue = Queue::None;
        Ending ending;
        std::atomic<bool> is_done = false;
        std::jthread thread;
    };

    void launch(Task& task) {
        task.thread = std::jthread([this, &task] {
            try {
                task.ending = std::exchange(task.work, nullptr)();
            } catch (...) {
                task.ending = [failure = std::current_exception()] {
                    std::rethrow_exception(failure);
                };
            }
            task.is_done = true;
            on_news_();
        });
    }

    std::function<void()> on_news_;
    std::list<Task> tasks_;
};

} // namespace viewer
