#include "backends/cpu/cpu_kernel.h"

#include "backends/cpu/thread_memory.h"
#include "core/error.h"

#include <algorithm>
#include <atomic>

namespace pxw::backend::cpu {
namespace {

std::atomic<uint64_t> kernels_made = 0;

constexpr int32_t line_pixels = cache_line_bytes / sizeof(uint32_t);
/// Taps in more rows than this stay in the first-level cache only if those rows are short.
constexpr int64_t most_long_rows = 5;
constexpr int32_t short_row_pixels = 128;

/// An odd number of cache lines, so that a column's lines spread over the cache. There is room to
/// start early, at a line, and to end late, with a whole step.
uint64_t staged_row_pixels(uint64_t width, const ir::Reach& reach) {
    return (((width + reach.width() + most_step_pixels) / line_pixels + 2) | 1U) * line_pixels;
}

} // namespace

uint64_t staged_pixels(uint64_t width, uint64_t height, const ir::Reach& reach) {
    return staged_row_pixels(width, reach) * (height + reach.height());
}

CpuKernel::CpuKernel(const ir::PixelKernel& kernel, const Compiler& now, Compiler later,
                     size_t cache_bytes)
    : HostKernel(kernel), id(++kernels_made),
      writes_own_pixels(std::ranges::none_of(kernel.body.code, ir::scatters, &ir::Inst::op) &&
                        std::ranges::none_of(kernel.planes, &ir::PlaneUse::in_row_pairs)),
      source_(prepared(kernel)), cache_bytes_(cache_bytes), later_(std::move(later)) {
    ensure(kernel.planes.size() <= most_planes, "a kernel has too many planes");
    const StagedKernel staged = with_staged_taps(source_);
    main_ = now(staged.main, staged.first_staged());
    for (const auto& [stager, plane] : staged.stagers) {
        stagers_.push_back({now(stager, staged.first_staged()), plane});
    }
    if (writes_own_pixels) {
        footprint_.emplace(staged.main, ir::Footprint::Of::Reads);
    }
    for (const ir::PlaneUse& plane : kernel.planes) {
        bytes_per_pixel_ += plane.pixel_bytes;
    }
}

std::vector<ir::Reach> CpuKernel::reaches(std::span<const uint32_t> block) const {
    std::vector<ir::Reach> all = footprint_.value().reaches(block);
    for (size_t i = 0; i < stagers_.size(); ++i) {
        all[stagers_[i].source].add(all[source_.planes.size() + i]);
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

void CpuKernel::run_staged(Workplace& place, const Area& area, Reaches reaches) const {
    std::byte* memory =
        thread_memory(MemoryFor::StagedPlanes, stagers_.size() * 4 * staged_word_bytes);
    int64_t rows = 0;
    for (size_t i = 0; i < stagers_.size(); ++i, memory += 4 * staged_word_bytes) {
        const size_t plane = source_.planes.size() + i;
        const ir::Reach& reach = reaches[plane];
        if (reach.is_empty()) {
            continue;
        }
        // The taps straight above and below a step are then aligned.
        const Area staged = {area.left + (reach.left & -line_pixels), area.top + reach.top,
                             area.right + reach.right, area.bottom + reach.bottom};
        const uint64_t stride = sizeof(uint32_t) * staged_row_pixels(area.right - area.left, reach);
        place.views[plane] = PlaneView::starting_at(memory, staged.left, staged.top, 4, stride);
        place.is_local[plane] = true;
        stagers_[i].code->run(place, staged);
        rows = std::max(rows, reach.height() + 1);
    }
    const int32_t step = rows > most_long_rows ? short_row_pixels : area.right - area.left;
    for (int32_t x = area.left; x < area.right; x += step) {
        main_->run(place, {x, area.top, std::min(x + step, area.right), area.bottom});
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
    (has_stagers() ? unstaged_ : main_)
        ->run(place, {0, static_cast<int32_t>(first), static_cast<int32_t>(dispatch.width),
                      static_cast<int32_t>(last)});
}

} // namespace pxw::backend::cpu
