#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

namespace pxw::backend::gl {

/// Borrows something that can be called, with no allocation.
class Task {
public:
    template <typename Body>
    Task(const Body& body) // NOLINT(google-explicit-constructor)
        : body_(&body), call_([](const void* erased) { (*static_cast<const Body*>(erased))(); }) {}

    void operator()() const { call_(body_); }

private:
    const void* body_;
    void (*call_)(const void*);
};

/// A thread that runs other threads' tasks, in the order they came.
class Worker {
public:
    Worker() : thread_([this] { serve(); }) {}
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Returns when the task has run, and throws what it threw.
    void run(Task task);
    [[nodiscard]] std::thread::id id() const { return thread_.get_id(); }

private:
    struct Request {
        Task task;
        Request* next = nullptr;
        bool is_done = false;
        std::exception_ptr failure = {};
        std::condition_variable done = {};
    };

    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    Request* first_ = nullptr;
    Request* last_ = nullptr;
    bool is_ending_ = false;
    std::thread thread_;
};

} // namespace pxw::backend::gl
