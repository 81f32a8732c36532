#include "backends/compute/pixel_schedule.h"

#include "backends/adapters.h"
#include "backends/vulkan/buffer.h"
#include "backends/vulkan/commands.h"
#include "backends/vulkan/pipeline.h"
#include "backends/vulkan/shared_memory.h"
#include "core/error.h"

#include <pixweld/native.h>

#include <algorithm>

namespace pxw::backend {
namespace vulkan {
namespace {

Traits traits_of(const Adapter& adapter) {
    const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
    return {.unified_memory = has_unified_memory(adapter),
            .host_access = HostAccess::Dense,
            // One buffer is kept for a kernel's tables.
            .max_planes = std::min(Traits().max_planes, most_buffers(limits) - 1),
            .max_plane_bytes = static_cast<size_t>(
                std::min<VkDeviceSize>(limits.maxStorageBufferRange, adapter.largest_allocation)),
            .operations_per_byte = adapter.info.kind == PXW_DEVICE_GPU ? 12.0F : 8.0F,
            .groups = {limits.maxComputeWorkGroupInvocations,
                       {limits.maxComputeWorkGroupSize[0], limits.maxComputeWorkGroupSize[1]},
                       limits.maxComputeSharedMemorySize,
                       ir::Language::Glsl,
                       limits.maxComputeWorkGroupCount[0]},
            .runs_layers = true};
}

compute::PixelShape shape_for(const Adapter& adapter) {
    const VkPhysicalDeviceLimits& limits = adapter.properties.limits;
    compute::PixelShape shape = {.for_nvidia = adapter.is_nvidia()};
    const uint32_t most = limits.maxComputeWorkGroupInvocations;
    shape.threads_across =
        std::min({shape.threads_across, limits.maxComputeWorkGroupSize[0], most});
    shape.threads_down = std::min(shape.threads_down, most / shape.threads_across);
    return shape;
}

class VulkanDevice final : public Device, public Exporter {
public:
    VulkanDevice(std::shared_ptr<const Instance> instance, uint32_t index)
        : gpu_(std::move(instance), index), traits_(traits_of(gpu_.adapter())),
          shape_(shape_for(gpu_.adapter())), sharing_(sharing_of(gpu_)) {}

    Gpu& gpu() { return gpu_; }

    [[nodiscard]] const DeviceInfo& info() const override { return gpu_.adapter().info; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return source_for(gpu_.adapter(), compute::schedule(kernel, shape_));
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        auto pipeline = std::make_unique<Pipeline>(gpu_, compute::schedule(kernel, shape_), cache);
        const bool from_cache = pipeline->from_cache();
        return {.kernel = std::move(pipeline), .from_cache = from_cache};
    }

    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override {
        return std::make_unique<VulkanBuffer>(gpu_, bytes, placement);
    }

    std::unique_ptr<Commands> make_commands() override { return vulkan::make_commands(gpu_); }

    void describe_handles(pxw_native_device& handles) const override {
        handles.vulkan_queue_family = gpu_.adapter().family_index;
        handles.vulkan_instance = gpu_.instance().handle();
        handles.vulkan_physical_device = gpu_.adapter().handle;
        handles.vulkan_device = gpu_.handle();
        handles.vulkan_get_instance_proc_addr =
            reinterpret_cast<void (*)()>(gpu_.instance().finder());
    }

    [[nodiscard]] const Sharing& sharing() const override { return sharing_; }

    std::unique_ptr<SharedMemory> make_shared_memory(size_t bytes) override {
        return vulkan::make_shared_memory(gpu_, sharing_, bytes);
    }

private:
    Gpu gpu_;
    Traits traits_;
    compute::PixelShape shape_;
    Sharing sharing_;
};

class VulkanDriver final : public Driver {
public:
    explicit VulkanDriver(std::shared_ptr<const Instance> instance)
        : instance_(std::move(instance)) {}

    [[nodiscard]] std::vector<DeviceInfo> list() const override {
        return infos_of(instance_->adapters());
    }

    std::unique_ptr<Device> open(const OpenOptions& options) override {
        ensure(!options.validate || options.log != nullptr, "validation has no log to write to");
        // Layers belong to an instance, so validation needs another.
        auto instance = options.validate && !instance_->adopted()
                            ? std::make_shared<const Instance>(options.log)
                            : instance_;
        check_device_index(options.index, instance->adapters().size(), "Vulkan");
        return std::make_unique<VulkanDevice>(std::move(instance), options.index);
    }

private:
    std::shared_ptr<const Instance> instance_;
};

} // namespace

Gpu* gpu_of(Device& device) {
    auto* ours = dynamic_cast<VulkanDevice*>(&device);
    return ours != nullptr ? &ours->gpu() : nullptr;
}

} // namespace vulkan

std::unique_ptr<Driver> load_vulkan() {
    return std::make_unique<vulkan::VulkanDriver>(std::make_shared<const vulkan::Instance>());
}

std::unique_ptr<Driver> load_adopted_vulkan(const pxw_adopted_device& adopted) {
    return std::make_unique<vulkan::VulkanDriver>(
        std::make_shared<const vulkan::Instance>(adopted));
}

} // namespace pxw::backend
