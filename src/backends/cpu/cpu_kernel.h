#pragma once

#include "backends/cpu/staged_code.h"
#include "backends/host/host_device.h"

#include <mutex>

namespace pxw::backend::cpu {

class CpuKernel final : public HostKernel {
public:
    /// For each of its planes and then each staged one.
    using Reaches = std::span<const ir::Reach>;

    /// `later` serves if taps turn out to be too far apart to stage. A dispatch that moves more
    /// than `cache_bytes` writes past the cache.
    CpuKernel(const ir::PixelKernel& kernel, const Compiler& now, Compiler later,
              size_t cache_bytes);

    /// Unlike its address, this is never another kernel's.
    const uint64_t id;
    /// Whether it may be in a Sweep, and so be asked for its reaches.
    const bool can_sweep;

    [[nodiscard]] const ir::PixelKernel& source() const { return source_; }
    [[nodiscard]] bool has_stagers() const { return general_.stager_count() > 0; }
    /// That of one of its own planes includes what stagers read.
    [[nodiscard]] std::vector<ir::Reach> reaches(std::span<const uint32_t> block) const;

    /// With every plane where the dispatch has it.
    void describe(const Dispatch& dispatch, Workplace& place) const;
    /// The area with each reach must fit a staged plane.
    void run_staged(Workplace& place, const Area& area, Reaches reaches) const;
    /// With nothing staged.
    void run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const override;

private:
    [[nodiscard]] bool reads_only_opaque(const Workplace& place, const Area& area,
                                         Reaches reaches) const;

    ir::PixelKernel source_;
    StagedCode general_;
    std::optional<StagedCode> opaque_; ///< For areas in which `alpha_planes_` are.
    std::vector<uint32_t> alpha_planes_;
    size_t cache_bytes_;
    size_t bytes_per_pixel_ = 0; ///< Of all planes together.

    Compiler later_;
    mutable std::mutex unstaged_mutex_;
    mutable std::unique_ptr<RowCode> unstaged_;
};

} // namespace pxw::backend::cpu
