#include "backends/cpu/cpu_commands.h"

#include "backends/cpu/sweep.h"
#include "backends/host/host_commands.h"

#include <algorithm>
#include <map>

namespace pxw::backend::cpu {
namespace {

/// The pictures between smaller dispatches stay in the cache anyway.
constexpr uint64_t fewest_pixels_to_join = uint64_t{1} << 15U;

const CpuKernel& kernel_of(const Dispatch& dispatch) {
    return static_cast<const CpuKernel&>(*dispatch.kernel);
}

class CpuCommands final : public HostCommands {
public:
    using HostCommands::HostCommands;

private:
    /// What was found for one block, which holds for as long as that and its kernel do.
    struct Known {
        uint64_t kernel = 0;
        std::vector<uint32_t> block;
        std::vector<ir::Reach> reaches;
    };

    size_t run_joined(std::span<const Step> steps, std::span<double> shares) override {
        std::array<Sweep::Pass, Sweep::most_passes> passes;
        size_t count = 0;
        while (count < std::min(steps.size(), passes.size()) && can_join(steps[0], steps[count])) {
            passes[count].dispatch = &std::get<Dispatch>(steps[count]);
            ++count;
        }
        while (count > 1 && passes[count - 1].dispatch->last_reads == 0) {
            --count;
        }
        for (size_t i = 0; count > 1 && i < count; ++i) {
            passes[i].reaches = reaches_of(*passes[i].dispatch);
        }
        for (Sweep sweep; count > 1; --count) {
            if (passes[count - 1].dispatch->last_reads != 0 &&
                sweep.plan(std::span(passes).first(count))) {
                std::copy_n(sweep.run(pool()).begin(), count, shares.begin());
                return count;
            }
        }
        return 0;
    }

    void run(const Dispatch& dispatch) override {
        if (kernel_of(dispatch).has_stagers()) {
            if (Sweep sweep; sweep.plan(std::array{Sweep::Pass{&dispatch, reaches_of(dispatch)}})) {
                sweep.run(pool());
                return;
            }
        }
        HostCommands::run(dispatch);
    }

    void record(std::span<const Step> steps) override {
        if (known_.size() > 4 * steps.size()) {
            known_.clear();
        }
        HostCommands::record(steps);
    }

    static bool can_join(const Step& first, const Step& step) {
        const auto* dispatch = std::get_if<Dispatch>(&step);
        return dispatch != nullptr && !dispatch->is_with_last && kernel_of(*dispatch).can_sweep &&
               uint64_t{dispatch->width} * dispatch->height >= fewest_pixels_to_join &&
               dispatch->width == std::get<Dispatch>(first).width &&
               dispatch->height == std::get<Dispatch>(first).height;
    }

    /// The pictures of a batch ask at once, each for its own block.
    CpuKernel::Reaches reaches_of(const Dispatch& dispatch) {
        std::unique_lock lock(known_mutex_);
        Known& known = known_[{dispatch.block.host, dispatch.kernel}];
        lock.unlock();
        const CpuKernel& kernel = kernel_of(dispatch);
        const std::span block(reinterpret_cast<const uint32_t*>(dispatch.block.host),
                              kernel.source().block_words);
        if (known.kernel != kernel.id || !std::ranges::equal(known.block, block)) {
            known = {kernel.id, {block.begin(), block.end()}, kernel.reaches(block)};
        }
        return known.reaches;
    }

    std::mutex known_mutex_;
    std::map<std::pair<const std::byte*, const Kernel*>, Known> known_;
};

} // namespace

std::unique_ptr<Commands> make_commands(ThreadPool& pool) {
    return std::make_unique<CpuCommands>(pool);
}

} // namespace pxw::backend::cpu
