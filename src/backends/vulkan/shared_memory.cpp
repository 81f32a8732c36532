#include "backends/vulkan/shared_memory.h"

#include "backends/vulkan/buffer.h"
#include "backends/vulkan/work.h"
#include "core/error.h"

#include <algorithm>

#ifdef _WIN32
// Declared here, since windows.h would reach the rest of the folder's files.
extern "C" __declspec(dllimport) int __stdcall CloseHandle(void*);
#else
#include <unistd.h>
#endif

namespace pxw::backend::vulkan {
namespace {

// Windows' structures and functions are laid out as those for file descriptors are.
#ifdef _WIN32
using NativeHandle = void*;
constexpr auto memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT;
constexpr auto semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT;
constexpr auto memory_request = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR;
constexpr auto semaphore_request = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR;
constexpr const char* memory_function = "vkGetMemoryWin32HandleKHR";
constexpr const char* semaphore_function = "vkGetSemaphoreWin32HandleKHR";

OsHandle owned_handle(NativeHandle handle) {
    return {reinterpret_cast<intptr_t>(handle), [](intptr_t value, bool /*is_imported*/) {
                CloseHandle(reinterpret_cast<void*>(value));
            }};
}
#else
using NativeHandle = int;
constexpr auto memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto semaphore_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto memory_request = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR;
constexpr auto semaphore_request = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR;
constexpr const char* memory_function = "vkGetMemoryFdKHR";
constexpr const char* semaphore_function = "vkGetSemaphoreFdKHR";

OsHandle owned_handle(NativeHandle handle) {
    return {handle, [](intptr_t value, bool is_imported) {
                if (!is_imported) {
                    close(static_cast<int>(value));
                }
            }};
}
#endif

template <typename Request>
OsHandle export_handle(const Gpu& gpu, const char* function, const Request& request) {
    using Get = VkResult(VKAPI_PTR*)(VkDevice, const Request*, NativeHandle*);
    NativeHandle handle = {};
    check(gpu.function<Get>(function)(gpu.handle(), &request, &handle), "export a handle");
    return owned_handle(handle);
}

/// Moves a buffer between the queue's family and another API.
class Handover final : public Work {
public:
    Handover(const Gpu& gpu, VkBuffer buffer, bool acquires)
        : gpu_(gpu), buffer_(buffer), acquires_(acquires) {}

    VkSemaphore semaphore = VK_NULL_HANDLE; ///< For the next submit.

    [[nodiscard]] bool is_constant() const override { return true; }

    void add_to(void* commands) override {
        constexpr VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        const uint32_t ours = gpu_.adapter().family_index;
        const VkBufferMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
            .srcAccessMask = acquires_ ? 0 : any,
            .dstAccessMask = acquires_ ? any : 0,
            .srcQueueFamilyIndex = acquires_ ? VK_QUEUE_FAMILY_EXTERNAL : ours,
            .dstQueueFamilyIndex = acquires_ ? ours : VK_QUEUE_FAMILY_EXTERNAL,
            .buffer = buffer_,
            .size = VK_WHOLE_SIZE};
        gpu_.api().vkCmdPipelineBarrier(
            static_cast<VkCommandBuffer>(commands), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 1, &barrier, 0, nullptr);
    }

    void add_to_submission(Submission& submission) override {
        if (semaphore != VK_NULL_HANDLE) {
            (acquires_ ? submission.waits : submission.signals).add(semaphore);
        }
    }

    void note_submitted() override { semaphore = VK_NULL_HANDLE; }

private:
    const Gpu& gpu_;
    VkBuffer buffer_;
    bool acquires_;
};

class ExportedMemory final : public SharedMemory {
public:
    /// Mesa's OpenGL refuses an import that has less to spare.
    static constexpr size_t spare_bytes = 4096;

    ExportedMemory(const Gpu& gpu, bool has_semaphores, size_t bytes)
        : gpu_(gpu), buffer_(gpu, bytes + spare_bytes, Placement::Device, memory_type),
          acquire_(gpu, buffer_.handle(), true), release_(gpu, buffer_.handle(), false) {
        const VkExportSemaphoreCreateInfo exported = {
            .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = semaphore_type};
        for (size_t i = 0; has_semaphores && i < semaphores_.size(); ++i) {
            semaphores_[i] =
                gpu.make(gpu.api().vkCreateSemaphore, gpu.api().vkDestroySemaphore,
                         {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &exported},
                         "make a semaphore");
        }
    }

    [[nodiscard]] const Buffer& buffer() const override { return buffer_; }
    [[nodiscard]] size_t allocation_bytes() const override { return buffer_.allocation_bytes(); }

    [[nodiscard]] OsHandle export_memory() const override {
        return export_handle(
            gpu_, memory_function,
            VkMemoryGetFdInfoKHR{memory_request, nullptr, buffer_.memory(), memory_type});
    }

    [[nodiscard]] OsHandle export_semaphore(Signal signal) const override {
        return export_handle(
            gpu_, semaphore_function,
            VkSemaphoreGetFdInfoKHR{semaphore_request, nullptr, semaphore(signal), semaphore_type});
    }

    ForeignWork* acquire(bool waits) override {
        acquire_.semaphore = waits ? semaphore(Signal::ToVulkan) : VK_NULL_HANDLE;
        return &acquire_;
    }

    ForeignWork* release(bool signals) override {
        release_.semaphore = signals ? semaphore(Signal::FromVulkan) : VK_NULL_HANDLE;
        return &release_;
    }

private:
    [[nodiscard]] VkSemaphore semaphore(Signal signal) const {
        VkSemaphore handle = semaphores_[static_cast<size_t>(signal)].get();
        ensure(handle != VK_NULL_HANDLE, "the Vulkan device shares no semaphores");
        return handle;
    }

    const Gpu& gpu_;
    VulkanBuffer buffer_;
    std::array<Owned<VkSemaphore>, 2> semaphores_;
    Handover acquire_;
    Handover release_;
};

bool exports_buffers(const Gpu& gpu) {
    const VkPhysicalDeviceExternalBufferInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = buffer_usage,
        .handleType = memory_type};
    VkExternalBufferProperties found = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    gpu.instance().function<PFN_vkGetPhysicalDeviceExternalBufferProperties>(
        "vkGetPhysicalDeviceExternalBufferProperties")(gpu.adapter().handle, &wanted, &found);
    return (found.externalMemoryProperties.externalMemoryFeatures &
            VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

bool exports_semaphores(const Gpu& gpu) {
    const VkPhysicalDeviceExternalSemaphoreInfo wanted = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .handleType = semaphore_type};
    VkExternalSemaphoreProperties found = {.sType =
                                               VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    gpu.instance().function<PFN_vkGetPhysicalDeviceExternalSemaphoreProperties>(
        "vkGetPhysicalDeviceExternalSemaphoreProperties")(gpu.adapter().handle, &wanted, &found);
    return (found.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT) != 0;
}

} // namespace

Sharing sharing_of(const Gpu& gpu) {
    const Adapter& adapter = gpu.adapter();
    Sharing sharing;
    if (!adapter.has_extension(memory_extension)) {
        sharing.obstacle = fmt::format("the Vulkan device is without {}", memory_extension);
    } else if (!exports_buffers(gpu)) {
        sharing.obstacle = "the Vulkan driver exports no buffers";
    }
    sharing.has_semaphores = adapter.has_extension(semaphore_extension) && exports_semaphores(gpu);
    std::ranges::copy(adapter.identity.deviceUUID, sharing.device_uuid.begin());
    std::ranges::copy(adapter.identity.driverUUID, sharing.driver_uuid.begin());
    return sharing;
}

std::unique_ptr<SharedMemory> make_shared_memory(const Gpu& gpu, const Sharing& sharing,
                                                 size_t bytes) {
    ensure(sharing.obstacle.empty(), "the Vulkan device shares no memory");
    return std::make_unique<ExportedMemory>(gpu, sharing.has_semaphores, bytes);
}

} // namespace pxw::backend::vulkan
