#include "backends/vulkan/instance.h"

#include "core/error.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <thread>

namespace pxw::backend::vulkan {
namespace {

constexpr std::string_view driver_cure =
    "install the GPU's Vulkan driver (on Debian, mesa-vulkan-drivers or nvidia-vulkan-icd), and "
    "check VK_ICD_FILENAMES if it is set";

/// volk keeps one instance's functions in globals. Whoever calls them holds this lock, and loads
/// its own instance's first. Devices have tables of their own, so running frames never takes it.
std::mutex volk_mutex;

#ifdef __APPLE__
constexpr bool is_apple = true;
#else
constexpr bool is_apple = false;
#endif

/// Enabled wherever a device has them. One that is a layer over another API demands the last.
constexpr std::array wished_extensions = {memory_extension, semaphore_extension,
                                          "VK_KHR_portability_subset"};

PFN_vkGetInstanceProcAddr start_loader() {
    static const PFN_vkGetInstanceProcAddr loaders =
        volkInitialize() == VK_SUCCESS ? vkGetInstanceProcAddr : nullptr;
    if (loaders == nullptr) {
        fail(PXW_ERROR_NO_DEVICE,
             "the Vulkan loader was not found; install it (on Debian, libvulkan1) and a driver");
    }
    volkInitializeCustom(loaders);
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1) {
        fail(PXW_ERROR_NO_DEVICE, "the Vulkan loader is older than 1.1; update it");
    }
    return loaders;
}

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                      VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) {
    const bool is_error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    static_cast<const Log*>(log)->write(is_error ? PXW_LOG_ERROR : PXW_LOG_WARNING, data->pMessage);
    return VK_FALSE;
}

VkDebugUtilsMessengerCreateInfoEXT messenger_info(const Log* log) {
    return {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                               VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = report,
            .pUserData = const_cast<Log*>(log)};
}

bool loader_offers(std::string_view extension) {
    uint32_t count = 0;
    vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateInstanceExtensionProperties(nullptr, &count, offered.data());
    return std::ranges::any_of(offered, [&](const VkExtensionProperties& each) {
        return each.extensionName == extension;
    });
}

VkInstance create_instance(const Log* validation_log) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "pixweld",
                                           .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};

    const char* const layer = "VK_LAYER_KHRONOS_validation";
    std::vector<const char*> extensions;
    // This messenger hears the instance's own making and destruction.
    const VkDebugUtilsMessengerCreateInfoEXT messenger = messenger_info(validation_log);
    const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .pNext = &messenger,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &synchronisation};
    if (validation_log != nullptr) {
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
        extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    }
    // The loader hides MoltenVK unless it is asked. To ask loads every driver once more.
    if (is_apple && loader_offers(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();

    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT && validation_log != nullptr) {
        fail(PXW_ERROR_NO_DEVICE,
             "validation needs {}; install it (on Debian, vulkan-validationlayers)", layer);
    }
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        check(result, "start");
    }
    if (result != VK_SUCCESS) {
        fail(PXW_ERROR_NO_DEVICE, "Vulkan did not start: {}; {}", describe(result), driver_cure);
    }
    return instance;
}

/// Prefers a family that has a clock, and last more queues. False if none computes.
bool choose_family(Adapter& adapter, std::optional<uint32_t> only) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, families.data());
    const auto merit = [&](const VkQueueFamilyProperties& family) {
        // On a queue that can draw, NVIDIA's GPUs run fewer groups with Shared memory at once.
        const bool runs_more_groups =
            adapter.is_nvidia() && (family.queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0;
        return std::tuple(family.queueCount > 0, family.timestampValidBits > 0, runs_more_groups,
                          family.queueCount);
    };
    for (uint32_t i = 0; i < count; ++i) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 && i == only.value_or(i) &&
            merit(families[i]) > merit(adapter.family)) {
            adapter.family_index = i;
            adapter.family = families[i];
        }
    }
    return adapter.family.queueCount > 0;
}

std::vector<std::string> extensions_to_enable(VkPhysicalDevice handle) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, offered.data());
    std::vector<std::string> names;
    for (const VkExtensionProperties& extension : offered) {
        if (std::ranges::count(wished_extensions, std::string_view(extension.extensionName)) > 0) {
            names.emplace_back(extension.extensionName);
        }
    }
    return names;
}

std::optional<Adapter> examine(VkPhysicalDevice handle, std::optional<uint32_t> family = {}) {
    Adapter adapter = {.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &adapter.properties);
    const uint32_t version = adapter.properties.apiVersion;
    if (version < VK_API_VERSION_1_1 || !choose_family(adapter, family)) {
        return std::nullopt;
    }
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
        .pNext = version >= VK_API_VERSION_1_2 ? &driver : nullptr};
    VkPhysicalDeviceIDProperties identity = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES, .pNext = &sizes};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &identity};
    vkGetPhysicalDeviceProperties2(handle, &all);
    identity.pNext = nullptr;
    adapter.identity = identity;
    adapter.extensions = extensions_to_enable(handle);
    vkGetPhysicalDeviceMemoryProperties(handle, &adapter.memory);
    adapter.largest_allocation = sizes.maxMemoryAllocationSize;

    std::string driver_text =
        fmt::format("Vulkan {}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version));
    if (driver.driverName[0] != '\0') {
        driver_text += fmt::format(", {} {}", driver.driverName, driver.driverInfo);
    }
    const bool is_software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint64_t largest_plane = std::min<uint64_t>(
        adapter.properties.limits.maxStorageBufferRange, adapter.largest_allocation);
    adapter.info = {.name = adapter.properties.deviceName,
                    .driver = std::move(driver_text),
                    .kind = is_software ? PXW_DEVICE_SOFTWARE_GPU : PXW_DEVICE_GPU,
                    .limits = fmt::format("planes of up to {} MiB", largest_plane >> 20U)};
    return adapter;
}

int rank(const Adapter& adapter) {
    switch (adapter.properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
    }
}

std::vector<Adapter> find_adapters(VkInstance instance) {
    // The loader reports drivers that find no hardware as a failure, which here means no devices.
    uint32_t count = 0;
    std::vector<VkPhysicalDevice> handles;
    if (vkEnumeratePhysicalDevices(instance, &count, nullptr) == VK_SUCCESS && count > 0) {
        handles.resize(count);
        check(vkEnumeratePhysicalDevices(instance, &count, handles.data()), "list its devices");
        handles.resize(count);
    }
    std::vector<Adapter> adapters;
    for (VkPhysicalDevice handle : handles) {
        if (auto adapter = examine(handle)) {
            adapters.push_back(std::move(*adapter));
        }
    }
    if (adapters.empty()) {
        fail(PXW_ERROR_NO_DEVICE, "no device offers Vulkan 1.1 with a compute queue; {}",
             driver_cure);
    }
    std::ranges::stable_sort(adapters, {}, rank);
    return adapters;
}

/// As NVIDIA's Linux driver closes, it releases whatever EGL context is current on the thread.
void away_from_gl(const std::function<void()>& close) {
#ifdef __linux__
    try {
        std::thread(std::cref(close)).join();
    } catch (const std::exception&) {
        close(); // There is no memory for a thread.
    }
#else
    close();
#endif
}

} // namespace

Instance::Instance(const Log* validation_log) {
    const std::lock_guard lock(volk_mutex);
    finder_ = start_loader();
    handle_ = create_instance(validation_log);
    volkLoadInstanceOnly(handle_);
    try {
        if (validation_log != nullptr) {
            const VkDebugUtilsMessengerCreateInfoEXT info = messenger_info(validation_log);
            check(vkCreateDebugUtilsMessengerEXT(handle_, &info, nullptr, &messenger_),
                  "listen to validation");
        }
        adapters_ = find_adapters(handle_);
    } catch (...) {
        destroy();
        throw;
    }
}

Instance::Instance(const pxw_adopted_device& adopted)
    : adopted_(adopted), handle_(static_cast<VkInstance>(adopted.vulkan_instance)) {
    const std::lock_guard lock(volk_mutex);
    finder_ =
        adopted.vulkan_get_instance_proc_addr != nullptr
            ? reinterpret_cast<PFN_vkGetInstanceProcAddr>(adopted.vulkan_get_instance_proc_addr)
            : start_loader();
    load_functions();
    if (vkGetPhysicalDeviceProperties2 == nullptr) {
        fail(PXW_ERROR_NO_DEVICE, "the adopted instance must be made for Vulkan 1.1 or later");
    }
    auto adapter = examine(static_cast<VkPhysicalDevice>(adopted.vulkan_physical_device),
                           adopted.vulkan_queue_family);
    if (!adapter) {
        fail(PXW_ERROR_NO_DEVICE,
             "the adopted device is older than Vulkan 1.1, or has no queue family {} that computes",
             adopted.vulkan_queue_family);
    }
    adapter->extensions.assign(adopted.vulkan_extensions,
                               adopted.vulkan_extensions + adopted.vulkan_extension_count);
    adopted_->vulkan_extensions = nullptr;
    adapters_.push_back(std::move(*adapter));
}

Instance::~Instance() {
    if (adopted_) {
        return;
    }
    const std::lock_guard lock(volk_mutex);
    // The loader unloads a driver with its last instance, and NVIDIA's fails to load again after
    // some 30 times. So one instance stays, unless it has a log to write to.
    static bool one_stays = false;
    if (!one_stays && messenger_ == VK_NULL_HANDLE &&
        std::ranges::any_of(adapters_, &Adapter::is_nvidia)) {
        one_stays = true;
        return;
    }
    load_functions();
    destroy();
}

void Instance::load_functions() const {
    volkInitializeCustom(finder_);
    volkLoadInstanceOnly(handle_);
}

void Instance::destroy() {
    if (messenger_ != VK_NULL_HANDLE) {
        vkDestroyDebugUtilsMessengerEXT(handle_, messenger_, nullptr);
    }
    away_from_gl([&] { vkDestroyInstance(handle_, nullptr); });
}

VkDevice Instance::open_device(const Adapter& adapter, VolkDeviceTable& functions) const {
    const std::vector<float> priorities(adapter.family.queueCount, 0.5F);
    const VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueFamilyIndex = adapter.family_index,
                                            .queueCount = adapter.family.queueCount,
                                            .pQueuePriorities = priorities.data()};
    std::vector<const char*> extensions(adapter.extensions.size());
    std::ranges::transform(adapter.extensions, extensions.begin(),
                           [](const std::string& name) { return name.c_str(); });
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queues,
                                     .enabledExtensionCount =
                                         static_cast<uint32_t>(extensions.size()),
                                     .ppEnabledExtensionNames = extensions.data()};
    const std::lock_guard lock(volk_mutex);
    load_functions();
    auto* device = adopted_ ? static_cast<VkDevice>(adopted_->vulkan_device) : nullptr;
    if (!adopted_) {
        check(vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the device");
    }
    volkLoadDeviceTable(&functions, device);
    return device;
}

void Instance::close_device(VkDevice device, const VolkDeviceTable& functions) const {
    if (adopted_) {
        return;
    }
    // Layers keep their devices in global lists, which they do not all guard.
    const std::lock_guard lock(volk_mutex);
    away_from_gl([&] { functions.vkDestroyDevice(device, nullptr); });
}

} // namespace pxw::backend::vulkan
