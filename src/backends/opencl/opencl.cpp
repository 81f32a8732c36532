#include "backends/opencl/opencl.h"

#include "backends/adapters.h"
#include "backends/opencl/commands.h"
#include "backends/opencl/kernel.h"

#include <pixweld/external.h>

#include <algorithm>

namespace pxw::backend {
namespace opencl {
namespace {

Traits traits_of(const Adapter& adapter) {
    const auto capped = [](size_t limit) {
        return static_cast<uint32_t>(std::min<size_t>(limit, INT32_MAX));
    };
    return {
        .max_planes = most_planes(adapter),
        // Kernels count a plane's words in an int.
        .max_plane_bytes = std::min<size_t>(adapter.largest_buffer, UINT32_MAX),
        .operations_per_byte = adapter.info.kind == PXW_DEVICE_GPU ? 12.0F : 8.0F,
        .groups = {capped(adapter.most_threads),
                   {capped(adapter.most_threads_along[0]), capped(adapter.most_threads_along[1])},
                   capped(adapter.shared_bytes),
                   ir::Language::OpenclC},
        .runs_layers = true};
}

class OpenclDevice final : public Device {
public:
    OpenclDevice(const Api& api, const Adapter& adapter)
        : gpu_(api, adapter), traits_(traits_of(adapter)) {}

    [[nodiscard]] const Gpu& gpu() const { return gpu_; }

    [[nodiscard]] const DeviceInfo& info() const override { return gpu_.adapter().info; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return source_for(gpu_.adapter(), kernel);
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        auto compiled = std::make_unique<OpenclKernel>(gpu_, kernel, cache);
        const bool from_cache = compiled->from_cache();
        return {.kernel = std::move(compiled), .from_cache = from_cache};
    }

    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override {
        return std::make_unique<OpenclBuffer>(gpu_, bytes, placement);
    }

    std::unique_ptr<Commands> make_commands() override { return opencl::make_commands(gpu_); }

    void describe_handles(pxw_native_device& handles) const override {
        handles.opencl_device = gpu_.adapter().device;
        handles.opencl_context = gpu_.context();
    }

private:
    Gpu gpu_;
    Traits traits_;
};

class OpenclDriver final : public Driver {
public:
    OpenclDriver(const Api& api, std::vector<Adapter> adapters)
        : api_(api), adapters_(std::move(adapters)) {}

    [[nodiscard]] std::vector<DeviceInfo> list() const override { return infos_of(adapters_); }

    std::unique_ptr<Device> open(const OpenOptions& options) override {
        check_device_index(options.index, adapters_.size(), "OpenCL");
        if (adapters_.front().info.kind != PXW_DEVICE_GPU &&
            adapters_.front().adopted_queue == nullptr && options.log != nullptr) {
            if (const std::string advice = unlisted_driver_advice(); !advice.empty()) {
                options.log->write(PXW_LOG_WARNING, "OpenCL offers no GPU; " + advice);
            }
        }
        return std::make_unique<OpenclDevice>(api_, adapters_[options.index]);
    }

private:
    Api api_;
    std::vector<Adapter> adapters_;
};

} // namespace

std::unique_ptr<Driver> make_driver(const Api& api) {
    return std::make_unique<OpenclDriver>(api, find_adapters(api));
}

const Gpu* gpu_of(const Device& device) {
    const auto* ours = dynamic_cast<const OpenclDevice*>(&device);
    return ours != nullptr ? &ours->gpu() : nullptr;
}

} // namespace opencl

std::unique_ptr<Driver> load_opencl() { return opencl::make_driver(opencl::load_api()); }

std::unique_ptr<Driver> load_adopted_opencl(const pxw_adopted_device& adopted) {
    const opencl::Api api = opencl::load_api();
    return std::make_unique<opencl::OpenclDriver>(
        api,
        std::vector{opencl::adapter_of(api, static_cast<cl_command_queue>(adopted.opencl_queue))});
}

} // namespace pxw::backend
