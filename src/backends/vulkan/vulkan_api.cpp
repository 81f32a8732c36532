#include "backends/vulkan/vulkan_api.h"

#include "core/error.h"

namespace pxw::backend::vulkan {
namespace {

pxw_status status_of(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
    case VK_ERROR_TOO_MANY_OBJECTS: return PXW_ERROR_MEMORY;
    default: return PXW_ERROR_DEVICE;
    }
}

} // namespace

std::string_view describe(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
    case VK_ERROR_OUT_OF_POOL_MEMORY: return "out of descriptors";
    case VK_ERROR_MEMORY_MAP_FAILED: return "out of address space";
    case VK_ERROR_TOO_MANY_OBJECTS: return "too many objects exist";
    case VK_ERROR_DEVICE_LOST: return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver did not start";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no driver was found";
    default: return "the driver failed";
    }
}

void check(VkResult result, std::string_view action) {
    if (result != VK_SUCCESS) {
        fail(status_of(result), "Vulkan could not {}: {} (VkResult {})", action, describe(result),
             static_cast<int>(result));
    }
}

} // namespace pxw::backend::vulkan
