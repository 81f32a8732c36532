#include "backends/gl/fence.h"

#include "core/error.h"

namespace pxw::backend::gl {

void Fence::place() {
    const Api& api = context_.api();
    sync_ = Object(context_, Kind::Sync,
                   reinterpret_cast<uintptr_t>(api.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
    api.Flush();
    context_.check("glFenceSync");
}

void Fence::wait(Task then) {
    ensure(is_placed(), "commands were awaited and not submitted");
    while (is_placed()) {
        context_.run([&] {
            if (has_passed()) {
                sync_ = {};
                then();
            }
        });
    }
}

bool Fence::has_passed() {
    // The longest that another thread's task waits for its turn.
    constexpr GLuint64 turn_ns = 250'000;
    const GLenum outcome = context_.api().ClientWaitSync(sync_.sync(), 0, turn_ns);
    context_.look_for_reset();
    context_.check("glClientWaitSync");
    if (outcome == GL_WAIT_FAILED) {
        fail(PXW_ERROR_DEVICE, "glClientWaitSync failed");
    }
    return outcome != GL_TIMEOUT_EXPIRED;
}

} // namespace pxw::backend::gl
