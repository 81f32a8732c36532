#include "run/submitter.h"

#include "run/relay.h"

namespace pxw::run {

void Submitter::begin(const Job& job) {
    if (is_busy()) {
        commands_->wait({});
        left_on_stream_.clear();
    }
    void* const stream = job.stream != nullptr ? job.stream : graph_stream_;
    const bool is_relayed = !job.binding->instances.empty();
    if (stream != stream_ || is_relayed != is_relayed_) {
        drop();
        stream_ = stream;
        is_relayed_ = is_relayed;
    }
}

void Submitter::await_stream() {
    if (stream_ != nullptr) {
        commands().await_stream();
    }
}

void Submitter::drop() {
    commands_.reset();
    recorded_.restart();
    left_on_stream_.clear();
}

backend::Commands& Submitter::commands() {
    const auto make = [this] {
        return stream_ != nullptr ? context_->device().make_commands_on(stream_)
                                  : context_->device().make_commands();
    };
    if (!commands_) {
        commands_ = is_relayed_ ? std::make_unique<Relay>(make) : make();
    }
    return *commands_;
}

std::span<const double> Submitter::submit(Job& job, const StepList& steps, Crossings& crossings,
                                          Place place, Report& report) {
    const bool leaves = job.stream != nullptr && place.is_last;
    const size_t untimed_steps = leaves ? steps.steps().size() : place.untimed_steps;
    if (steps != recorded_ || commands().untimed_steps != untimed_steps) {
        recorded_.assign(steps);
        commands().untimed_steps = untimed_steps;
        commands().record(recorded_.steps());
    }
    step_ms_.assign(recorded_.steps().size(), 0);
    if (place.starts_crossings) {
        const os::Stopwatch upload;
        crossings.for_each([](Crossing& one) { one.start(); });
        report.timings.upload_ms += upload.milliseconds();
    }
    commands().submit();
    // A relay submits its later legs while it is awaited.
    if (is_relayed_) {
        commands().wait(step_ms_);
    }
    if (place.ends_crossings) {
        bool ends_on_host = false;
        crossings.for_each([&](Crossing& one) {
            one.note_submitted();
            ends_on_host = ends_on_host || one.ends_on_host();
        });
        if (place.is_last && !ends_on_host) {
            job.note_on_device();
        }
    }
    if (leaves) {
        left_on_stream_.assign(job.bindings().begin(), job.bindings().end());
    } else if (!is_relayed_) {
        commands().wait(step_ms_);
    }
    return step_ms_;
}

} // namespace pxw::run
