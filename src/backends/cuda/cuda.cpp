#include "backends/adapters.h"
#include "backends/compute/pixel_schedule.h"
#include "backends/compute/printer.h"
#include "backends/compute/upload.h"
#include "backends/cuda/buffer.h"
#include "backends/cuda/commands.h"
#include "backends/cuda/nvrtc.h"
#include "backends/cuda/shared_view.h"
#include "core/error.h"

#include <pixweld/native.h>

#include <algorithm>

namespace pxw::backend {
namespace cuda {
namespace {

/// Kernels count a plane's words in an int.
constexpr size_t largest_plane = size_t{4} * INT32_MAX;

struct Adapter {
    int device;
    size_t memory_bytes;
    DeviceInfo info;
    Nvrtc nvrtc;
};

Adapter describe(int ordinal, int driver_version) {
    int device = 0;
    api().cuDeviceGet(&device, ordinal);
    const auto attribute = [&](Attribute which) {
        int value = 0;
        api().cuDeviceGetAttribute(&value, which, device);
        return value;
    };
    std::array<char, 256> name = {};
    api().cuDeviceGetName(name.data(), name.size() - 1, device);
    size_t memory_bytes = 0;
    api().cuDeviceTotalMem(&memory_bytes, device);
    const int major = attribute(Attribute::CapabilityMajor);
    const int minor = attribute(Attribute::CapabilityMinor);
    Nvrtc nvrtc = find_nvrtc(driver_version / 1000, 10 * major + minor);
    DeviceInfo info = {
        .name = name.data(),
        .driver = fmt::format("CUDA {}.{}, {}", driver_version / 1000, driver_version % 1000 / 10,
                              nvrtc.name()),
        .kind = PXW_DEVICE_GPU,
        .limits =
            fmt::format("compute capability {}.{}, {} MiB of memory, planes of up to {} MiB", major,
                        minor, memory_bytes >> 20U, std::min(memory_bytes, largest_plane) >> 20U)};
    return {device, memory_bytes, std::move(info), std::move(nvrtc)};
}

/// The same for every compute capability, without asking for more shared memory at a launch.
constexpr ir::GroupLimits group_limits = {1024, {1024, 1024}, 48 << 10, ir::Language::CudaC};

class CudaDevice final : public Device, public Importer {
public:
    explicit CudaDevice(Adapter adapter)
        : adapter_(std::move(adapter)), context_(adapter_.device),
          copier_(context_.get()), traits_{.host_access = HostAccess::AlongRows,
                                           .max_planes = most_planes,
                                           .max_plane_bytes =
                                               std::min(adapter_.memory_bytes, largest_plane),
                                           .operations_per_byte = 12,
                                           .groups = group_limits,
                                           .runs_layers = true,
                                           .takes_streams = true} {}

    [[nodiscard]] const DeviceInfo& info() const override { return adapter_.info; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return compute::print(compute::schedule(kernel, {.for_nvidia = true}), compute::cuda_c);
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        const compute::ComputeKernel scheduled = compute::schedule(kernel, {.for_nvidia = true});
        const std::string source = compute::print(scheduled, compute::cuda_c);
        const std::string key = adapter_.nvrtc.cache_key(source);
        const std::optional<std::string> found = cache.load(key);
        const std::string image = found ? *found : adapter_.nvrtc.compile(source);
        auto code = std::make_shared<const Code>(context_.get(), image);
        if (!found) {
            cache.store(key, image);
        }
        return {.kernel = std::make_unique<CudaKernel>(std::move(code), scheduled,
                                                       upload(scheduled.tables)),
                .from_cache = found.has_value()};
    }

    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override {
        return about(
            [&] { return fmt::format("cannot allocate {} bytes", bytes); },
            [&] { return std::make_unique<CudaBuffer>(context_.get(), bytes, placement); });
    }

    std::unique_ptr<Commands> make_commands() override { return make_commands_on(nullptr); }

    std::unique_ptr<Commands> make_commands_on(void* stream) override {
        return cuda::make_commands(context_.get(), copier_, static_cast<Stream>(stream));
    }

    void describe_handles(pxw_native_device& handles) const override {
        handles.cuda_context = context_.get();
        handles.cuda_device = adapter_.device;
    }

    void while_current(const std::function<void()>& body) const override {
        const Current current(context_.get());
        body();
    }

    [[nodiscard]] std::string obstacle_to(const Sharing& sharing) const override {
        return obstacle_to_sharing(adapter_.device, sharing);
    }

    std::unique_ptr<ImportedMemory> import_memory(const SharedMemory& memory) override {
        return std::make_unique<SharedView>(context_.get(), memory);
    }

private:
    std::unique_ptr<Buffer> upload(const std::vector<uint32_t>& words) {
        if (words.empty()) {
            return nullptr;
        }
        const size_t bytes = 4 * words.size();
        const auto staging = allocate(bytes, Placement::Host);
        auto buffer = allocate(bytes, Placement::Device);
        compute::upload(words, *staging, *buffer, *make_commands());
        return buffer;
    }

    Adapter adapter_;
    PrimaryContext context_;
    SmallCopier copier_;
    Traits traits_;
};

/// In CUDA's own order, less any that cannot be used.
std::vector<Adapter> find_adapters() {
    int count = 0;
    if (const Result started = api().cuInit.unchecked(0); started == success) {
        api().cuDeviceGetCount(&count);
    } else if (started != no_device) {
        fail_call(api().cuInit.name, started);
    }
    if (count == 0) {
        fail(PXW_ERROR_NO_DEVICE,
             "the CUDA driver finds no GPU; see that nvidia-smi lists one, and that "
             "CUDA_VISIBLE_DEVICES does not hide it");
    }
    int version = 0;
    api().cuDriverGetVersion(&version);
    std::vector<Adapter> adapters;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        try {
            adapters.push_back(describe(ordinal, version));
        } catch (const Error&) {
            // One GPU that is too old for the NVRTC at hand does not spoil the others.
            if (ordinal == count - 1 && adapters.empty()) {
                throw;
            }
        }
    }
    return adapters;
}

class CudaDriver final : public Driver {
public:
    [[nodiscard]] std::vector<DeviceInfo> list() const override { return infos_of(adapters_); }

    std::unique_ptr<Device> open(const OpenOptions& options) override {
        check_device_index(options.index, adapters_.size(), "CUDA");
        return std::make_unique<CudaDevice>(adapters_[options.index]);
    }

private:
    std::vector<Adapter> adapters_ = find_adapters();
};

} // namespace
} // namespace cuda

std::unique_ptr<Driver> load_cuda() {
    try {
        return std::make_unique<cuda::CudaDriver>();
    } catch (const Error& error) {
        if (error.status() == PXW_ERROR_NO_DEVICE) {
            throw;
        }
        fail(PXW_ERROR_NO_DEVICE, "{}; see that nvidia-smi runs, and else install the driver again",
             error.what());
    }
}

} // namespace pxw::backend
