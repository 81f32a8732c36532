#include "backends/gles30/commands.h"

#include "backends/gl/fence.h"
#include "backends/gl/step_clock.h"
#include "backends/gles30/draw_kernel.h"
#include "os/stopwatch.h"

#include <cstring>

namespace pxw::backend::gles30 {
namespace {

/// Calls `visit` with each address of a step, and whether the step writes there.
template <typename Visit> void for_each_address(const Step& step, const Visit& visit) {
    if (const auto* copy = std::get_if<Copy>(&step)) {
        visit(copy->from, false);
        visit(copy->to, true);
        return;
    }
    const auto& dispatch = std::get<Dispatch>(step);
    for (size_t plane = 0; plane < dispatch.planes.size(); ++plane) {
        visit(dispatch.planes[plane], DrawKernel::of(dispatch).writes(plane));
    }
}

Address on_host(Address address) {
    address.host = Storage::at(address).bytes() + address.offset;
    return address;
}

/// The steps are stretches of draws, with a fence after each and a step on the host between them:
/// a copy, or a kernel that cannot be drawn. The thread that waits does those, so that the
/// context's thread stays free for other frames.
class DrawCommands final : public Commands {
public:
    DrawCommands(Canvas& canvas, HostFallback& host)
        : canvas_(canvas), context_(canvas.context()), host_(host), fence_(context_),
          clock_(context_) {}

    void record(std::span<const Step> steps) override {
        steps_ = steps;
        scratch_.resize(steps.size());
    }

    void submit() override {
        context_.run([&] {
            for (const Step& step : steps_) {
                for_each_address(step, [](const Address& address, bool /*is_written*/) {
                    if (address.host != nullptr) {
                        Storage::at(address).forget_textures(address);
                    }
                });
            }
            draw_from(0);
        });
    }

    void wait(std::span<double> step_ms) override {
        for (await_draws(step_ms); end_ < steps_.size(); await_draws(step_ms)) {
            const os::Stopwatch step = first_ == end_ ? since_drawn_ : os::Stopwatch();
            run_on_host();
            step_ms[end_] = step.milliseconds();
            context_.run([&] {
                for_each_address(steps_[end_], [](const Address& address, bool is_written) {
                    if (is_written) {
                        Storage::at(address).forget_textures(address);
                    }
                });
                draw_from(end_ + 1);
            });
        }
    }

private:
    [[nodiscard]] bool can_draw(size_t step) const {
        const auto* dispatch = std::get_if<Dispatch>(&steps_[step]);
        return dispatch != nullptr && DrawKernel::of(*dispatch).can_draw(*dispatch);
    }

    void draw_from(size_t first) {
        since_drawn_ = {};
        first_ = first;
        for (end_ = first; end_ < steps_.size() && can_draw(end_);) {
            ++end_;
        }
        canvas_.begin();
        clock_.start(end_ - first_);
        for (size_t step = first_; step < end_; ++step) {
            const auto& dispatch = std::get<Dispatch>(steps_[step]);
            DrawKernel::of(dispatch).draw(dispatch, scratch_[step]);
            if (step + 1 < end_) {
                clock_.end_step(step - first_);
            }
        }
        for_each_download(&Storage::start_download);
        if (first_ < end_) {
            clock_.end_step(end_ - 1 - first_);
        }
        fence_.place();
    }

    /// What the stretch wrote for the host, and all that the step after it touches.
    void for_each_download(void (Storage::*act)(const Address&)) const {
        for (size_t step = first_; step <= end_ && step < steps_.size(); ++step) {
            for_each_address(steps_[step], [&](const Address& address, bool is_written) {
                const bool is_replaced = is_written && std::holds_alternative<Copy>(steps_[step]);
                if (step == end_ ? !is_replaced : is_written && address.host != nullptr) {
                    (Storage::at(address).*act)(address);
                }
            });
        }
    }

    void await_draws(std::span<double> step_ms) {
        fence_.wait([&] {
            for_each_download(&Storage::finish_download);
            clock_.read(step_ms.subspan(first_, end_ - first_));
            if (end_ < steps_.size()) {
                address_host_step(steps_[end_]);
            }
        });
    }

    void address_host_step(const Step& step) {
        if (const auto* copy = std::get_if<Copy>(&step)) {
            host_copy_ = {on_host(copy->from), on_host(copy->to)};
            return;
        }
        auto& dispatch = std::get<Dispatch>(host_dispatch_);
        dispatch = std::get<Dispatch>(step);
        dispatch.block = on_host(dispatch.block);
        for (Address& plane : dispatch.planes) {
            plane = on_host(plane);
        }
    }

    void run_on_host() {
        if (std::holds_alternative<Copy>(steps_[end_])) {
            std::memcpy(host_copy_.to.host, host_copy_.from.host, host_copy_.from.bytes);
            return;
        }
        auto& dispatch = std::get<Dispatch>(host_dispatch_);
        dispatch.kernel = &DrawKernel::of(dispatch).on_host();
        if (!host_commands_) {
            host_commands_ = host_.device().make_commands();
        }
        double unused_ms = 0;
        host_commands_->record({&host_dispatch_, 1});
        host_commands_->submit();
        host_commands_->wait({&unused_ms, 1});
    }

    Canvas& canvas_;
    gl::Context& context_;
    HostFallback& host_;
    gl::Fence fence_;
    gl::StepClock clock_;
    std::span<const Step> steps_;
    std::deque<Scratch> scratch_;
    // The stretch that is on the device.
    size_t first_ = 0;
    size_t end_ = 0;
    os::Stopwatch since_drawn_;

    Copy host_copy_;
    Step host_dispatch_ = Dispatch();
    std::unique_ptr<Commands> host_commands_;
};

} // namespace

std::unique_ptr<Commands> make_commands(Canvas& canvas, HostFallback& host) {
    return std::make_unique<DrawCommands>(canvas, host);
}

} // namespace pxw::backend::gles30
