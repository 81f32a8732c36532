#pragma once

#include "backends/gl/context.h"
#include "os/stopwatch.h"

namespace pxw::backend::gl {

/// Times steps by the device's timestamps. Without those, they share the frame's time evenly.
/// Its functions are called inside Context::run().
class StepClock {
public:
    explicit StepClock(Context& context);

    /// Before the first step. Allocates only for more steps than ever before.
    void start(size_t steps);
    /// Leaves out the time since the last step ended. At most once between two steps.
    void skip() { stamp(); }
    void end_step(size_t step);
    /// Once the steps are done.
    void read(std::span<double> step_ms);

private:
    void stamp();

    Context& context_;
    GLint counter_bits_ = 0;
    std::vector<Object> queries_;
    size_t stamps_ = 0;
    std::vector<size_t> ends_; ///< By step, its query. The one before that is its start.
    os::Stopwatch since_start_;
};

} // namespace pxw::backend::gl
