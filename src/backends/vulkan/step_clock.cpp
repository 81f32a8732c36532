#include "backends/vulkan/step_clock.h"

#include <algorithm>

namespace pxw::backend::vulkan {

void StepClock::record_reset(VkCommandBuffer commands, uint32_t steps, uint32_t untimed) {
    untimed_ = valid_bits() == 0 ? 0 : untimed;
    steps_ = steps - untimed_;
    if (valid_bits() == 0 || steps_ == 0) {
        return;
    }
    const VolkDeviceTable& api = gpu_.api();
    const uint32_t queries = 2 * steps_;
    if (queries > ticks_.size()) {
        pool_ = gpu_.make(api.vkCreateQueryPool, api.vkDestroyQueryPool,
                          {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                           .queryCount = queries},
                          "make timestamps");
        ticks_.resize(queries);
    }
    api.vkCmdResetQueryPool(commands, pool_.get(), 0, queries);
}

void StepClock::stamp(VkCommandBuffer commands, uint32_t step, uint32_t end) const {
    // Starts too: at the top of the pipe, one could be taken while the step before still ran.
    if (valid_bits() > 0 && step >= untimed_) {
        gpu_.api().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(),
                                       2 * (step - untimed_) + end);
    }
}

void StepClock::read(std::span<double> step_ms) {
    std::ranges::fill(step_ms, 0);
    step_ms = step_ms.subspan(std::min<size_t>(step_ms.size(), untimed_));
    step_ms = step_ms.first(std::min<size_t>(step_ms.size(), steps_));
    if (step_ms.empty()) {
        return;
    }
    if (valid_bits() == 0) {
        std::ranges::fill(step_ms, since_submit_.milliseconds() / steps_);
        return;
    }
    check(gpu_.api().vkGetQueryPoolResults(
              gpu_.handle(), pool_.get(), 0, 2 * steps_, ticks_.size() * sizeof(uint64_t),
              ticks_.data(), sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read timestamps");
    // The mask undoes the wrapping of a short counter.
    const uint64_t mask = UINT64_MAX >> (64 - valid_bits());
    const double tick_ms = gpu_.limits().timestampPeriod * 1e-6;
    for (size_t i = 0; i < step_ms.size(); ++i) {
        step_ms[i] = static_cast<double>((ticks_[2 * i + 1] - ticks_[2 * i]) & mask) * tick_ms;
    }
}

} // namespace pxw::backend::vulkan
