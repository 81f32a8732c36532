#include "backends/gl/worker.h"

namespace pxw::backend::gl {

Worker::~Worker() {
    {
        const std::lock_guard lock(mutex_);
        is_ending_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void Worker::run(Task task) {
    Request request = {.task = task};
    std::unique_lock lock(mutex_);
    (first_ == nullptr ? first_ : last_->next) = &request;
    last_ = &request;
    changed_.notify_one();
    request.done.wait(lock, [&] { return request.is_done; });
    if (request.failure) {
        std::rethrow_exception(request.failure);
    }
}

void Worker::serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return first_ != nullptr || is_ending_; });
        if (first_ == nullptr) {
            return;
        }
        Request& request = *first_;
        first_ = request.next;
        lock.unlock();
        try {
            request.task();
        } catch (...) {
            request.failure = std::current_exception();
        }
        lock.lock();
        request.is_done = true;
        request.done.notify_one();
    }
}

} // namespace pxw::backend::gl
