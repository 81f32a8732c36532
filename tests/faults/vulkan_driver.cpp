#include "faults/drivers.h"
#include "faults/fault.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <gtest/gtest.h>

#include <mutex>
#include <set>

namespace test::drivers {
namespace {

std::mutex fences_mutex;
std::set<VkFence> fences_in_flight;

const auto vk_needs_memory = [](auto call, auto... arguments) {
    return Fault::strikes(Fault::DeviceMemory) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : call(arguments...);
};

const auto vk_makes = [](auto call, auto... arguments) {
    const VkResult result = vk_needs_memory(call, arguments...);
    count_objects(result == VK_SUCCESS ? 1 : 0);
    return result;
};

const auto vk_destroys = [](auto call, auto... arguments) {
    count_objects(-1);
    call(arguments...);
};

const auto vk_destroys_fence = [](auto call, VkDevice device, VkFence fence, auto allocator) {
    const std::lock_guard lock(fences_mutex);
    EXPECT_EQ(fences_in_flight.erase(fence), 0) << "work was dropped while it may still run";
    vk_destroys(call, device, fence, allocator);
};

const auto vk_may_lose = [](auto call, auto... arguments) {
    return Fault::strikes(Fault::DeviceLoss) ? VK_ERROR_DEVICE_LOST
                                             : vk_needs_memory(call, arguments...);
};

const auto vk_submits = [](auto call, VkQueue queue, uint32_t count, auto work, VkFence fence) {
    const VkResult result = vk_may_lose(call, queue, count, work, fence);
    if (const std::lock_guard lock(fences_mutex); result == VK_SUCCESS) {
        fences_in_flight.insert(fence);
    }
    return result;
};

/// The work always ends, but a wait that lacks memory does not say so. Such a lack passes.
const auto vk_waits = [](auto call, VkDevice device, uint32_t count, auto fences, auto... rest) {
    thread_local bool has_just_failed = false;
    const VkResult result = call(device, count, fences, rest...);
    has_just_failed = !has_just_failed && Fault::strikes(Fault::DeviceMemory);
    if (has_just_failed) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    const std::lock_guard lock(fences_mutex);
    fences_in_flight.erase(fences[0]);
    return Fault::strikes(Fault::DeviceLoss) ? VK_ERROR_DEVICE_LOST : result;
};

const auto vk_finds = [](auto call, auto owner, const char* name) {
    void* const real = reinterpret_cast<void*>(call(owner, name));
    return reinterpret_cast<PFN_vkVoidFunction>(real != nullptr ? stand_in_for_vulkan(name, real)
                                                                : nullptr);
};

} // namespace

#define VK_CALL(function, body) STAND_IN(vk##function, PFN_vk##function, body)
#define VK_OBJECT(kind) VK_CALL(Create##kind, vk_makes) VK_CALL(Destroy##kind, vk_destroys)

void* stand_in_for_vulkan(std::string_view name, void* real) {
    VK_CALL(GetInstanceProcAddr, vk_finds);
    VK_CALL(GetDeviceProcAddr, vk_finds);
    VK_OBJECT(Instance);
    VK_OBJECT(Device);
    VK_OBJECT(Buffer);
    VK_OBJECT(CommandPool);
    VK_OBJECT(DescriptorPool);
    VK_OBJECT(DescriptorSetLayout);
    VK_OBJECT(PipelineCache);
    VK_OBJECT(PipelineLayout);
    VK_OBJECT(QueryPool);
    VK_OBJECT(Semaphore);
    VK_OBJECT(ShaderModule);
    VK_CALL(AllocateMemory, vk_makes);
    VK_CALL(FreeMemory, vk_destroys);
    VK_CALL(CreateComputePipelines, vk_makes);
    VK_CALL(DestroyPipeline, vk_destroys);
    VK_CALL(CreateFence, vk_makes);
    VK_CALL(DestroyFence, vk_destroys_fence);
    VK_CALL(AllocateCommandBuffers, vk_needs_memory);
    VK_CALL(AllocateDescriptorSets, vk_needs_memory);
    VK_CALL(BeginCommandBuffer, vk_needs_memory);
    VK_CALL(BindBufferMemory, vk_needs_memory);
    VK_CALL(EndCommandBuffer, vk_needs_memory);
    VK_CALL(GetMemoryFdKHR, vk_needs_memory);
    VK_CALL(GetSemaphoreFdKHR, vk_needs_memory);
    VK_CALL(GetPipelineCacheData, vk_needs_memory);
    VK_CALL(MapMemory, vk_needs_memory);
    VK_CALL(ResetCommandPool, vk_needs_memory);
    VK_CALL(ResetFences, vk_needs_memory);
    VK_CALL(GetQueryPoolResults, vk_may_lose);
    VK_CALL(QueueSubmit, vk_submits);
    VK_CALL(WaitForFences, vk_waits);
    return real;
}

} // namespace test::drivers
