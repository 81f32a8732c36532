#pragma once

#include "backends/cpu/cpu_kernel.h"

namespace pxw::backend::cpu {

/// Dispatches of one size that run together, a tile at a time. A picture that goes from one to
/// another and no further is local: it stays in the thread's cache, and its buffer is not touched.
/// The pixels are those that the dispatches would give one after another.
class Sweep {
public:
    static constexpr size_t most_passes = 8;

    struct Pass {
        const Dispatch* dispatch = nullptr;
        CpuKernel::Reaches reaches;
    };

    /// Gives whether these can run together, and gain by it.
    bool plan(std::span<const Pass> passes);
    /// Gives each pass's share of the time.
    std::array<double, most_passes> run(ThreadPool& pool) const;

private:
    static constexpr size_t most_locals = 16;
    static constexpr uint8_t not_local = UINT8_MAX;

    struct Local {
        size_t writer = 0;
        size_t stride = 0;
        size_t offset = 0; ///< In the thread's memory.
        uint32_t pixel_bytes = 0;
    };
    struct Member : Pass {
        ir::Reach margin; ///< Where, round a tile, its pixels are needed.
        std::array<uint8_t, most_planes> locals = {}; ///< By plane.

        [[nodiscard]] const CpuKernel& kernel() const {
            return static_cast<const CpuKernel&>(*dispatch->kernel);
        }
        [[nodiscard]] const std::vector<ir::PlaneUse>& planes() const {
            return kernel().source().planes;
        }
    };
    using Shares = std::array<std::atomic<int64_t>, most_passes>;

    [[nodiscard]] std::span<const Member> members() const { return {members_.data(), count_}; }
    bool find_readers(size_t writer, size_t plane);
    [[nodiscard]] bool spoils_a_buffer(size_t writer, size_t plane) const;
    bool choose_tile();
    [[nodiscard]] bool fits_staged_planes() const;
    void place_locals();
    [[nodiscard]] Area area_of(const Member& member, const Area& tile) const;
    void run_tile(const Area& tile, Shares& nanoseconds) const;

    std::array<Member, most_passes> members_;
    size_t count_ = 0;
    std::array<Local, most_locals> locals_;
    size_t local_count_ = 0;
    size_t local_bytes_ = 0;
    Size size_;
    Size tile_;
};

} // namespace pxw::backend::cpu
