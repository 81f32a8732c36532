#include "backends/cpu/cpu_commands.h"
#include "backends/cpu/cpu_kernel.h"
#include "backends/cpu/print_kernel.h"
#include "backends/cpu/staging.h"
#include "ir/transform.h"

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
        ir::PixelKernel fused = kernel;
        fused.body = ir::with_fused_sums(std::move(fused.body));
        const StagedKernel staged = with_staged_taps(std::move(fused));
        std::string text;
        for (const StagedKernel::Stager& stager : staged.stagers) {
            text += print_kernel(stager.kernel, staged.first_staged(), processor_.set).source;
        }
        return text + print_kernel(staged.main, staged.first_staged(), processor_.set).source;
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) override {
        bool from_cache = true;
        const auto now = [&](const ir::PixelKernel& part, uint32_t first_staged) {
            Built built = build(part, first_staged, &cache);
            from_cache = from_cache && built.from_cache;
            return std::move(built.code);
        };
        const auto later = [this](const ir::PixelKernel& whole, uint32_t first_staged) {
            return build(whole, first_staged, nullptr).code;
        };
        const size_t cache_bytes = traits().cache_bytes;
        auto loaded = std::make_unique<CpuKernel>(
            kernel, now, later, cache_bytes == 0 ? usual_cache_bytes : cache_bytes);
        return {.kernel = std::move(loaded), .from_cache = from_cache};
    }

    std::unique_ptr<Commands> make_commands() override { return cpu::make_commands(pool()); }

private:
    struct Built {
        std::unique_ptr<RowCode> code;
        bool from_cache;
    };

    /// Once frames run, the cache is not at hand, and is null.
    [[nodiscard]] Built build(const ir::PixelKernel& kernel, uint32_t first_staged,
                              BinaryCache* cache) const {
        const PrintedKernel printed = print_kernel(kernel, first_staged, processor_.set);
        const std::string key =
            fmt::format("LLVM {} {}\n{} {} {}\n{}", api_.version, llvm_passes, processor_.triple,
                        processor_.model, processor_.features, printed.source);
        const std::optional<std::string> cached =
            cache != nullptr ? cache->load(key) : std::nullopt;
        const std::string object =
            cached ? *cached : compile_object(api_, processor_, printed.source);
        auto code = std::make_unique<RowCode>(api_, object, kernel, first_staged, printed.layout);
        if (cache != nullptr && !cached) {
            cache->store(key, object);
        }
        return {std::move(code), cached.has_value()};
    }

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
