#pragma once

#include "backends/gl/context.h"

namespace pxw::backend::gl {

/// Tells when the device has done the commands before it.
class Fence {
public:
    explicit Fence(Context& context) : context_(context) {}

    /// Inside Context::run(). Starts the device on those commands.
    void place();
    [[nodiscard]] bool is_placed() const { return static_cast<bool>(sync_); }
    /// Outside Context::run(), so that others' work goes on meanwhile. `then` runs inside it.
    void wait(Task then);

private:
    bool has_passed();

    Context& context_;
    Object sync_;
};

} // namespace pxw::backend::gl
