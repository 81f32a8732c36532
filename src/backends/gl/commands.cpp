#include "backends/gl/commands.h"

#include "backends/gl/buffer.h"
#include "core/error.h"

namespace pxw::backend::gl {

void GlCommands::record(std::span<const Step> steps) {
    finish();
    is_recorded_ = false;
    context_.run([&] { prepare(steps); });
    steps_ = steps;
    is_recorded_ = true;
}

void GlCommands::submit() {
    ensure(is_recorded_, "commands were submitted and not recorded");
    finish();
    context_.run([&] {
        upload();
        clock_.start(steps_.size());
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (const auto* copy = std::get_if<Copy>(&steps_[i])) {
                copy_on_device(context_, *copy);
                clock_.end_step(i);
            } else {
                dispatch(i, std::get<Dispatch>(steps_[i]));
                clock_.end_step(i);
                show_writes();
                clock_.skip();
            }
        }
        fence_.place();
    });
}

void GlCommands::wait(std::span<double> step_ms) {
    fence_.wait([&] {
        clock_.read(step_ms);
        download();
    });
}

void GlCommands::finish() {
    if (fence_.is_placed()) {
        wait({});
    }
}

void GlCommands::upload() const {
    const auto send = [](const Address& address) {
        GlBuffer::at(address).upload(address.offset, address.bytes);
    };
    for (const Step& step : steps_) {
        if (const auto* copy = std::get_if<Copy>(&step)) {
            send(copy->from);
            continue;
        }
        const auto& dispatch = std::get<Dispatch>(step);
        send(dispatch.block);
        // Written planes too: a kernel may leave some of their bytes as they were.
        for (const Address& plane : dispatch.planes) {
            send(plane);
        }
    }
}

void GlCommands::download() const {
    for (const Step& step : steps_) {
        if (const auto* copy = std::get_if<Copy>(&step)) {
            GlBuffer::at(copy->to).download(copy->to.offset, copy->from.bytes);
            continue;
        }
        const auto& dispatch = std::get<Dispatch>(step);
        for (size_t i = 0; i < dispatch.planes.size(); ++i) {
            if (const Address& plane = dispatch.planes[i]; writes(dispatch, i)) {
                GlBuffer::at(plane).download(plane.offset, plane.bytes);
            }
        }
    }
}

} // namespace pxw::backend::gl
