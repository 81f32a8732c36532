#pragma once

#include "backends/cpu/row_code.h"
#include "backends/cpu/staging.h"
#include "backends/host/host_device.h"
#include "ir/footprint.h"

#include <mutex>

namespace pxw::backend::cpu {

class CpuKernel final : public HostKernel {
public:
    /// Compiles one function, whose planes from `first_staged` on are staged.
    using Compiler =
        std::function<std::unique_ptr<RowCode>(const ir::PixelKernel&, uint32_t first_staged)>;

    /// For each of its planes and then each staged one.
    using Reaches = std::span<const ir::Reach>;

    /// `later` serves if taps turn out to be too far apart to stage. A dispatch that moves more
    /// than `cache_bytes` writes past the cache.
    CpuKernel(const ir::PixelKernel& kernel, const Compiler& now, Compiler later, size_t cache_bytes);

    /// Unlike its address, this is never another kernel's.
    const uint64_t id;
    /// Each pixel is written by its own worker, and once.
    const bool writes_own_pixels;

    [[nodiscard]] const ir::PixelKernel& source() const { return source_; }
    [[nodiscard]] bool has_stagers() const { return !stagers_.empty(); }
    /// That of one of its own planes includes what stagers read.
    [[nodiscard]] std::vector<ir::Reach> reaches(std::span<const uint32_t> block) const;

    /// With every plane where the dispatch has it.
    void describe(const Dispatch& dispatch, Workplace& place) const;
    /// The area with each reach must fit a staged plane.
    void run_staged(Workplace& place, const Area& area, Reaches reaches) const;
    /// With nothing staged.
    void run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const override;

private:
    struct Stager {
        std::unique_ptr<RowCode> code;
        uint32_t source;
    };

    ir::PixelKernel source_;
    std::unique_ptr<RowCode> main_;
    std::vector<Stager> stagers_;
    std::optional<ir::Footprint> footprint_;
    size_t cache_bytes_;
    size_t bytes_per_pixel_ = 0; ///< Of all planes together.

    Compiler later_;
    mutable std::mutex unstaged_mutex_;
    mutable std::unique_ptr<RowCode> unstaged_;
};

/// What a staged plane must hold, in pixels, for an area of this size.
uint64_t staged_pixels(uint64_t width, uint64_t height, const ir::Reach& reach);

} // namespace pxw::backend::cpu
