#include "backends/cpu/cpu_kernel.h"
#include "backends/cpu/print_kernel.h"

#include <fmt/core.h>

namespace pxw::backend {
namespace cpu {
namespace {

/// Taken for the size of the last-level cache when the system does not say.
constexpr size_t usual_cache_bytes = size_t{16} << 20U;

class CpuDevice final : public HostDevice {
public:
    CpuDevice(const llvm::Api& api, Processor processor, DeviceInfo info, ThreadPool& pool)
        : HostDevice(std::move(info), pool), api_(api), processor_(std::move(processor)) {}

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return print_kernel(kernel, processor_.set).source;
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        const PrintedKernel printed = print_kernel(kernel, processor_.set);
        const std::string key =
            fmt::format("LLVM {} {}\n{} {} {}\n{}", api_.version, llvm_passes, processor_.triple,
                        processor_.model, processor_.features, printed.source);
        const std::optional<std::string> cached = cache.load(key);
        const std::string object =
            cached ? *cached : compile_object(api_, processor_, printed.source);
        const size_t cache_bytes = traits().cache_bytes;
        auto loaded =
            std::make_unique<CpuKernel>(api_, object, kernel, printed.layout,
                                        cache_bytes == 0 ? usual_cache_bytes : cache_bytes);
        if (!cached) {
            cache.store(key, object);
        }
        return {.kernel = std::move(loaded), .from_cache = cached.has_value()};
    }

private:
    const llvm::Api& api_;
    Processor processor_;
};

class CpuDriver final : public Driver {
public:
    [[nodiscard]] std::vector<DeviceInfo> list() const override { return {info_}; }

    std::unique_ptr<Device> open(const OpenOptions& options) override {
        return std::make_unique<CpuDevice>(api_, processor_, info_, *options.pool);
    }

private:
    const llvm::Api& api_ = llvm::load();
    Processor processor_ = choose_processor(api_);
    DeviceInfo info_ = {.name = processor_name(),
                        .driver =
                            fmt::format("LLVM {}, {}", api_.version, name_of(processor_.set))};
};

} // namespace
} // namespace cpu

std::unique_ptr<Driver> load_cpu() { return std::make_unique<cpu::CpuDriver>(); }

} // namespace pxw::backend
