#pragma once

#include "backends/vulkan/gpu.h"
#include "os/stopwatch.h"

namespace pxw::backend::vulkan {

/// Times the steps of one command buffer with the device's timestamps. On a queue that has none,
/// the steps share equally the host's time from submit to wait.
class StepClock {
public:
    explicit StepClock(const Gpu& gpu) : gpu_(gpu) {}

    /// Comes first in the command buffer.
    void record_reset(VkCommandBuffer commands, uint32_t steps, uint32_t untimed);
    void record_start(VkCommandBuffer commands, uint32_t step) const { stamp(commands, step, 0); }
    void record_end(VkCommandBuffer commands, uint32_t step) const { stamp(commands, step, 1); }

    void note_submit() { since_submit_ = {}; }
    /// Once the command buffer has run.
    void read(std::span<double> step_ms);

private:
    [[nodiscard]] uint32_t valid_bits() const { return gpu_.adapter().family.timestampValidBits; }
    void stamp(VkCommandBuffer commands, uint32_t step, uint32_t end) const;

    const Gpu& gpu_;
    Owned<VkQueryPool> pool_;
    std::vector<uint64_t> ticks_; ///< As long as the pool.
    uint32_t untimed_ = 0;
    uint32_t steps_ = 0; ///< After those.
    os::Stopwatch since_submit_;
};

} // namespace pxw::backend::vulkan
