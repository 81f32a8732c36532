#include "backends/cpu/staged_code.h"

#include "backends/cpu/staging.h"
#include "backends/cpu/thread_memory.h"

namespace pxw::backend::cpu {
namespace {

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

StagedCode::StagedCode(const ir::PixelKernel& kernel, const Compiler& compile)
    : first_staged_(static_cast<uint32_t>(kernel.planes.size())) {
    const StagedKernel staged = with_staged_taps(kernel);
    main_ = compile(staged.main, first_staged_);
    for (const auto& [stager, plane] : staged.stagers) {
        stagers_.push_back({compile(stager, first_staged_), plane});
    }
    if (writes_own_pixels(kernel)) {
        footprint_.emplace(staged.main, ir::Footprint::Of::Reads);
    }
}

void StagedCode::add_reaches(std::span<const uint32_t> block,
                             std::vector<ir::Reach>& reaches) const {
    const std::vector<ir::Reach> found = footprint_.value().reaches(block);
    for (uint32_t plane = 0; plane < found.size(); ++plane) {
        const bool is_staged = plane >= first_staged_;
        reaches[is_staged ? stagers_[plane - first_staged_].source : plane].add(found[plane]);
        if (is_staged) {
            reaches.push_back(found[plane]);
        }
    }
}

void StagedCode::run(Workplace& place, const Area& area, std::span<const ir::Reach> reaches) const {
    std::byte* memory =
        thread_memory(MemoryFor::StagedPlanes, stagers_.size() * 4 * staged_word_bytes);
    int64_t rows = 0;
    for (size_t i = 0; i < stagers_.size(); ++i, memory += 4 * staged_word_bytes) {
        const size_t plane = first_staged_ + i;
        const ir::Reach& reach = reaches[i];
        if (reach.is_empty()) {
            place.views[plane] = PlaneView::starting_at(memory, 0, 0, 4, 0);
            continue;
        }
        // The taps straight above and below a step are then aligned.
        Area staged = area.with(reach);
        staged.left = area.left + (reach.left & -line_pixels);
        const size_t stride = sizeof(uint32_t) *
                              static_cast<size_t>(staged_row_pixels(area.right - area.left, reach));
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

} // namespace pxw::backend::cpu
