#include "backends/gl/step_clock.h"

#include <algorithm>

namespace pxw::backend::gl {
namespace {

GLint timestamp_bits(const Features& features) {
    GLint bits = 0;
    // A software renderer takes its timestamps when it next draws, not between steps.
    if (features.api.QueryCounter != nullptr && features.info.kind != PXW_DEVICE_SOFTWARE_GPU) {
        features.api.GetQueryiv(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
    }
    return std::min(bits, 64);
}

} // namespace

StepClock::StepClock(Context& context) : context_(context) {
    context.run([&] {
        counter_bits_ = timestamp_bits(context.features());
        context.check("glGetQueryiv");
    });
}

void StepClock::start(size_t steps) {
    ends_.resize(steps);
    stamps_ = 0;
    since_start_ = {};
    while (counter_bits_ > 0 && queries_.size() <= 2 * steps) {
        queries_.emplace_back(context_, Kind::Query);
    }
    stamp();
}

void StepClock::end_step(size_t step) {
    ends_[step] = stamps_;
    stamp();
}

void StepClock::stamp() {
    // Not GL_TIME_ELAPSED, which cannot nest in a query of the caller's.
    if (counter_bits_ > 0) {
        context_.api().QueryCounter(queries_[stamps_++].name(), GL_TIMESTAMP_EXT);
        context_.check("glQueryCounter");
    }
}

void StepClock::read(std::span<double> step_ms) {
    step_ms = step_ms.first(std::min(step_ms.size(), ends_.size()));
    if (step_ms.empty()) {
        return;
    }
    if (counter_bits_ == 0) {
        std::ranges::fill(step_ms, since_start_.milliseconds() / static_cast<double>(ends_.size()));
        return;
    }
    if (context_.features().has("GL_ARB_query_buffer_object")) {
        context_.state().bind_buffer(query_buffer, 0);
    }
    const auto nanoseconds = [&](size_t query) {
        GLuint64 value = 0;
        context_.api().GetQueryObjectui64v(queries_[query].name(), GL_QUERY_RESULT, &value);
        return value;
    };
    // The mask undoes the wrapping of a short counter.
    const uint64_t mask = UINT64_MAX >> (64 - counter_bits_);
    for (size_t i = 0; i < step_ms.size(); ++i) {
        const uint64_t elapsed = (nanoseconds(ends_[i]) - nanoseconds(ends_[i] - 1)) & mask;
        // A device's engines need not stamp in order.
        step_ms[i] = elapsed > mask / 2 ? 0 : static_cast<double>(elapsed) * 1e-6;
    }
    context_.check("glGetQueryObjectui64v");
}

} // namespace pxw::backend::gl
