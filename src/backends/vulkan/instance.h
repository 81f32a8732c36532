#pragma once

#include "backends/backend.h"
#include "backends/vulkan/vulkan_api.h"

#include <pixweld/external.h>

#include <algorithm>

namespace pxw::backend::vulkan {

#ifdef _WIN32
constexpr const char* memory_extension = "VK_KHR_external_memory_win32";
constexpr const char* semaphore_extension = "VK_KHR_external_semaphore_win32";
#else
constexpr const char* memory_extension = "VK_KHR_external_memory_fd";
constexpr const char* semaphore_extension = "VK_KHR_external_semaphore_fd";
#endif

/// A physical device that can run kernels.
struct Adapter {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    DeviceInfo info;
    VkPhysicalDeviceProperties properties = {};
    VkPhysicalDeviceMemoryProperties memory = {};
    VkDeviceSize largest_allocation = 0;
    uint32_t family_index = 0;
    VkQueueFamilyProperties family = {}; ///< Of the queues to use.
    VkPhysicalDeviceIDProperties identity = {};
    std::vector<std::string> extensions = {}; ///< Those that its open device has enabled.

    [[nodiscard]] bool is_nvidia() const { return properties.vendorID == 0x10DE; }
    [[nodiscard]] bool has_extension(std::string_view name) const {
        return std::ranges::find(extensions, name) != extensions.end();
    }
};

/// The one user of volk's global function pointers. Any number may live, on any threads.
class Instance {
public:
    /// With a log, turns the validation layer on and writes what it finds there.
    /// Throws PXW_ERROR_NO_DEVICE if there is no loader, driver, device or layer.
    explicit Instance(const Log* validation_log = nullptr);
    /// The caller's, with one adapter. It destroys nothing of theirs.
    explicit Instance(const pxw_adopted_device& adopted);
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] VkInstance handle() const { return handle_; }
    /// Best first, and never empty.
    [[nodiscard]] const std::vector<Adapter>& adapters() const { return adapters_; }

    [[nodiscard]] const std::optional<pxw_adopted_device>& adopted() const { return adopted_; }
    [[nodiscard]] PFN_vkGetInstanceProcAddr finder() const { return finder_; }
    template <typename Function> [[nodiscard]] Function function(const char* name) const {
        return function_as<Function>(finder_(handle_, name));
    }

    /// The caller's, or a new one with every queue of the adapter's family.
    VkDevice open_device(const Adapter& adapter, VolkDeviceTable& functions) const;
    void close_device(VkDevice device, const VolkDeviceTable& functions) const;

private:
    void load_functions() const;
    void destroy();

    std::optional<pxw_adopted_device> adopted_;
    PFN_vkGetInstanceProcAddr finder_ = nullptr;
    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::vector<Adapter> adapters_;
};

} // namespace pxw::backend::vulkan
