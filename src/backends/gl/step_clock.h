#pragma once

#include "backends/gl/context.h"

#include <chrono>

namespace pxw::backend::gl {

/// Times steps by the device's timestamps. Without those, they share the frame's time evenly.
/// Its functions are called inside Context::run().
class StepClock {
public:
    explicit StepClock(Context& context);

    /// Before the first step. Allocates only for more steps than ever before.
    void start(size_t steps);
    void end_step(size_t step);
    /// Once the steps are done.
    void read(std::span<double> step_ms);

private:
    void stamp(size_t query);

    Context& context_;
    GLint counter_bits_ = 0;
    std::vector<Object> queries_;
    size_t steps_ = 0;
    std::chrono::steady_clock::time_point started_;
};

} // namespace pxw::backend::gl
