#include "backends/vulkan/gpu.h"

#include <algorithm>

namespace pxw::backend::vulkan {

Gpu::Gpu(std::shared_ptr<const Instance> instance, uint32_t index)
    : instance_(std::move(instance)), adapter_(instance_->adapters().at(index)),
      queues_(adapter_.family.queueCount), handle_(instance_->create_device(adapter_, api_)) {
    for (uint32_t i = 0; i < queues_.size(); ++i) {
        api_.vkGetDeviceQueue(handle_, adapter_.family_index, i, &queues_[i].handle);
    }
}

Gpu::~Gpu() { Instance::destroy_device(handle_, api_); }

Gpu::QueueShare::QueueShare(Gpu& gpu) : gpu_(gpu) {
    const std::lock_guard lock(gpu.sharing_);
    index_ = std::ranges::min_element(gpu.queues_, {}, &Queue::users) - gpu.queues_.begin();
    ++gpu.queues_[index_].users;
}

Gpu::QueueShare::~QueueShare() {
    const std::lock_guard lock(gpu_.sharing_);
    --gpu_.queues_[index_].users;
}

void Gpu::QueueShare::submit(VkCommandBuffer commands, VkFence fence) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    Queue& queue = gpu_.queues_[index_];
    const std::lock_guard lock(queue.submitting);
    check(gpu_.api_.vkQueueSubmit(queue.handle, 1, &info, fence), "submit work");
}

} // namespace pxw::backend::vulkan
