#include "backends/vulkan/gpu.h"

#include <algorithm>

namespace pxw::backend::vulkan {

Gpu::Gpu(std::shared_ptr<const Instance> instance, uint32_t index)
    : instance_(std::move(instance)), adapter_(instance_->adapters().at(index)),
      queues_(instance_->adopted() ? 1 : adapter_.family.queueCount),
      handle_(instance_->open_device(adapter_, api_)) {
    if (const auto& adopted = instance_->adopted()) {
        queues_[0].handle = static_cast<VkQueue>(adopted->vulkan_queue);
        return;
    }
    for (uint32_t i = 0; i < queues_.size(); ++i) {
        api_.vkGetDeviceQueue(handle_, adapter_.family_index, i, &queues_[i].handle);
    }
}

Gpu::~Gpu() { instance_->close_device(handle_, api_); }

Gpu::QueueShare::QueueShare(Gpu& gpu) : gpu_(gpu) {
    const std::lock_guard lock(gpu.sharing_);
    index_ = std::ranges::min_element(gpu.queues_, {}, &Queue::users) - gpu.queues_.begin();
    ++gpu.queues_[index_].users;
}

Gpu::QueueShare::~QueueShare() {
    const std::lock_guard lock(gpu_.sharing_);
    --gpu_.queues_[index_].users;
}

void Gpu::QueueShare::submit(VkCommandBuffer commands, VkFence fence, const Submission& with) {
    const auto count = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
    const auto has_timeline = [](const Submission::Semaphores& list) {
        return std::ranges::any_of(list.values, [](uint64_t value) { return value != 0; });
    };
    wait_stages_.resize(with.waits.handles.size(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = count(with.waits.values),
        .pWaitSemaphoreValues = with.waits.values.data(),
        .signalSemaphoreValueCount = count(with.signals.values),
        .pSignalSemaphoreValues = with.signals.values.data()};
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = has_timeline(with.waits) || has_timeline(with.signals) ? &values : nullptr,
        .waitSemaphoreCount = count(with.waits.handles),
        .pWaitSemaphores = with.waits.handles.data(),
        .pWaitDstStageMask = wait_stages_.data(),
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = count(with.signals.handles),
        .pSignalSemaphores = with.signals.handles.data()};

    Queue& queue = gpu_.queues_[index_];
    const std::lock_guard lock(queue.submitting);
    const auto& adopted = gpu_.instance().adopted();
    const bool is_guarded = adopted && adopted->lock_queue != nullptr;
    if (is_guarded) {
        adopted->lock_queue(adopted->user);
    }
    // A submit takes one fence. Ours comes last, so that the caller's are set once a frame is done.
    const auto fence_at = [&](size_t i) { return i < with.fences.size() ? with.fences[i] : fence; };
    VkResult result = gpu_.api_.vkQueueSubmit(queue.handle, 1, &info, fence_at(0));
    for (size_t i = 1; i <= with.fences.size() && result == VK_SUCCESS; ++i) {
        result = gpu_.api_.vkQueueSubmit(queue.handle, 0, nullptr, fence_at(i));
    }
    if (is_guarded) {
        adopted->unlock_queue(adopted->user);
    }
    check(result, "submit work");
}

} // namespace pxw::backend::vulkan
