#include "backends/cpu/cpu_kernel.h"

#include "backends/cpu/opaque.h"
#include "backends/cpu/staging.h"
#include "core/error.h"
#include "ir/transform.h"

#include <algorithm>
#include <atomic>

namespace pxw::backend::cpu {
namespace {

std::atomic<uint64_t> kernels_made = 0;

/// To check more than this for each pixel made would cost what it saves.
constexpr int64_t most_checked_for_a_pixel = 8;

ir::PixelKernel checked_and_fused(ir::PixelKernel kernel) {
    ensure(kernel.planes.size() <= most_planes, "a kernel has too many planes");
    kernel.body = ir::with_fused_sums(std::move(kernel.body));
    return kernel;
}

} // namespace

CpuKernel::CpuKernel(const ir::PixelKernel& kernel, const Compiler& now, Compiler later,
                     size_t cache_bytes)
    : HostKernel(kernel), id(++kernels_made), can_sweep(writes_own_pixels(kernel)),
      source_(checked_and_fused(kernel)), general_(source_, now), cache_bytes_(cache_bytes),
      later_(std::move(later)) {
    if (has_stagers()) {
        alpha_planes_ = planes_with_alpha(source_);
    }
    if (!alpha_planes_.empty()) {
        opaque_.emplace(assuming_opaque(source_), now);
    }
    for (const ir::PlaneUse& plane : kernel.planes) {
        bytes_per_pixel_ += plane.pixel_bytes;
    }
}

std::vector<ir::Reach> CpuKernel::reaches(std::span<const uint32_t> block) const {
    std::vector<ir::Reach> all(source_.planes.size());
    general_.add_reaches(block, all);
    if (opaque_) {
        opaque_->add_reaches(block, all);
    }
    return all;
}

void CpuKernel::describe(const Dispatch& dispatch, Workplace& place) const {
    const auto* words = reinterpret_cast<const int32_t*>(dispatch.block.host);
    for (uint32_t i = 0; i < dispatch.planes.size(); ++i) {
        place.views[i] = {.origin = reinterpret_cast<uintptr_t>(dispatch.planes[i].host),
                          .stride = words[ir::geometry::plane_stride(i)],
                          .first_x = 0,
                          .first_y = 0,
                          .last_x = words[ir::geometry::plane_width(i)] - 1,
                          .last_y = words[ir::geometry::plane_height(i)] - 1};
        place.is_local[i] = false;
    }
    place.block = dispatch.block.host;
}

bool CpuKernel::reads_only_opaque(const Workplace& place, const Area& area, Reaches reaches) const {
    return std::ranges::all_of(alpha_planes_, [&](uint32_t plane) {
        const ir::Reach& reach = reaches[plane];
        const Area reads = area.with(reach);
        return reach.is_empty() ||
               (reads.pixels() <= most_checked_for_a_pixel * area.pixels() &&
                is_opaque(place.views[plane], source_.planes[plane].pixel_bytes, reads));
    });
}

void CpuKernel::run_staged(Workplace& place, const Area& area, Reaches reaches) const {
    const Reaches staged = reaches.subspan(source_.planes.size());
    if (opaque_ && reads_only_opaque(place, area, reaches)) {
        opaque_->run(place, area, staged.subspan(general_.stager_count()));
    } else {
        general_.run(place, area, staged);
    }
}

void CpuKernel::run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const {
    if (has_stagers()) {
        const std::lock_guard lock(unstaged_mutex_);
        if (!unstaged_) {
            unstaged_ = later_(source_, static_cast<uint32_t>(source_.planes.size()));
        }
    }
    Workplace place;
    describe(dispatch, place);
    place.may_stream = size_t{dispatch.width} * dispatch.height * bytes_per_pixel_ > cache_bytes_;
    const RowCode& code = has_stagers() ? *unstaged_ : general_.main();
    code.run(place, {0, static_cast<int32_t>(first), static_cast<int32_t>(dispatch.width),
                     static_cast<int32_t>(last)});
}

} // namespace pxw::backend::cpu
