#pragma once

#include "backends/gl/fence.h"
#include "backends/gl/step_clock.h"

namespace pxw::backend::gl {

/// Steps on GlBuffers. OpenGL records nothing, so each submit makes the calls again. What the host
/// needs is read back once a fence has passed.
class GlCommands : public Commands {
public:
    explicit GlCommands(Context& context) : context_(context), fence_(context), clock_(context) {}

    void record(std::span<const Step> steps) final;
    void submit() final;
    void wait(std::span<double> step_ms) final;

protected:
    [[nodiscard]] Context& context() const { return context_; }

private:
    // These run inside Context::run().
    /// Checks the steps, and makes room for what they need.
    virtual void prepare(std::span<const Step> steps) = 0;
    virtual void dispatch(size_t step, const Dispatch& dispatch) = 0;
    /// Makes later steps, and the host after a fence, see what a dispatch wrote.
    virtual void show_writes() = 0;
    [[nodiscard]] virtual bool writes(const Dispatch& dispatch, size_t plane) const = 0;

    void upload() const;
    void download() const;
    void finish();

    Context& context_;
    Fence fence_;
    StepClock clock_;
    std::span<const Step> steps_;
    bool is_recorded_ = false;
};

} // namespace pxw::backend::gl
