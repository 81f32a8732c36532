#include "run/blocks.h"

#include <cstring>

namespace pxw::run {
namespace {

/// To drop the copy, or to bring it back, is a new recording. Values that change every few frames
/// must not cause one each time.
constexpr uint32_t frames_before_resting = 8;

} // namespace

std::span<uint32_t> Blocks::restart(size_t words) {
    words_.resize(words);
    return words_;
}

const Allocation& Blocks::send(const std::shared_ptr<Context>& context, StepList& steps) {
    using backend::Placement;
    const size_t bytes = words_.size() * sizeof(uint32_t);
    const Allocation& on_host = reserve_buffer(on_host_, context, bytes, Placement::Host);
    steps.depend_on(on_host.id());
    if (words_ == sent_) {
        frames_unchanged_ = std::min(frames_unchanged_ + 1, frames_before_resting);
    } else {
        frames_unchanged_ = 0;
        sent_ = words_;
        std::memcpy(on_host.address(0, bytes).host, words_.data(), bytes);
    }
    if (context->traits().unified_memory) {
        return on_host;
    }
    const Allocation& on_device = reserve_buffer(on_device_, context, bytes, Placement::Device);
    steps.depend_on(on_device.id());
    if (frames_unchanged_ < frames_before_resting) {
        steps.add<backend::Copy>() = {on_host.address(0, bytes), on_device.address(0, bytes)};
    }
    return on_device;
}

} // namespace pxw::run
