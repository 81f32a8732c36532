#pragma once

#include "run/memory.h"
#include "run/step_list.h"

namespace pxw::run {

/// The values that a slot's kernels read, and their way to the device.
class Blocks {
public:
    /// Gives room for this frame's.
    std::span<uint32_t> restart(size_t words);
    /// Adds a copy to the steps, unless the device has these words, and gives where they will be.
    const Allocation& send(const std::shared_ptr<Context>& context, StepList& steps);
    /// For when the steps may not have run.
    void forget() { sent_.clear(); }

private:
    std::vector<uint32_t> words_;
    std::vector<uint32_t> sent_;
    uint32_t frames_unchanged_ = 0;
    std::unique_ptr<Allocation> on_host_;
    std::unique_ptr<Allocation> on_device_;
};

} // namespace pxw::run
