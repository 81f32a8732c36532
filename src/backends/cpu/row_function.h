#pragma once

#include <cstddef>
#include <cstdint>

/// The contract between generated code and the C++ that calls it.
namespace pxw::backend::cpu {

constexpr uint32_t most_planes = 64;
constexpr uint32_t most_step_pixels = 64;
constexpr uint32_t most_pixel_bytes = 16;
constexpr size_t cache_line_bytes = 64;

constexpr uint32_t most_staged_planes = 4;
constexpr uint32_t most_views = most_planes + most_staged_planes;
constexpr int32_t staged_plane_pixels = 1 << 16;
/// From one word of a staged pixel to the next. The rest puts them in different sets of the cache.
constexpr size_t staged_word_bytes = sizeof(uint32_t) * staged_plane_pixels + 17 * cache_line_bytes;

/// The part of a plane that is in memory. A Fetch is clamped to it.
struct PlaneView {
    uint64_t origin; ///< The address that pixel (0, 0) has, or would have.
    int64_t stride;
    int32_t first_x;
    int32_t first_y;
    int32_t last_x;
    int32_t last_y;

    [[nodiscard]] std::byte* address(int64_t x, int64_t y, uint32_t pixel_bytes) const {
        const auto offset = static_cast<uint64_t>(y * stride + x * pixel_bytes);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): The origin may lie outside any object.
        return reinterpret_cast<std::byte*>(static_cast<uintptr_t>(origin + offset));
    }

    /// With that one pixel so far.
    static PlaneView starting_at(std::byte* memory, int32_t x, int32_t y, uint32_t pixel_bytes,
                                 size_t stride) {
        const auto row_bytes = static_cast<int64_t>(stride);
        const int64_t offset = y * row_bytes + int64_t{x} * pixel_bytes;
        return {reinterpret_cast<uintptr_t>(memory) - static_cast<uint64_t>(offset),
                row_bytes,
                x,
                y,
                x,
                y};
    }
};

/// Computes the pixels of row `y` from `first` up to `last`, which is greater, in whole steps.
///
/// For each plane, `views` serves Fetch, Put and Count, and `spans` has where Own reads or Emit
/// writes the pixel `first`; there must be room for whole steps there. `scratch` holds the Private
/// arrays, and is aligned to a cache line. If `streaming` is not 0, stores bypass the cache, and
/// the spans of written planes must be aligned to a cache line.
/// It gives 0, or stops early and gives the imm of a watched loop that seems endless.
using RowFunction = uint32_t (*)(const PlaneView* views, std::byte* const* spans,
                                 const std::byte* block, std::byte* scratch, int32_t first,
                                 int32_t last, int32_t y, uint32_t streaming);

/// In `spans`, the place of the lower row of a plane that is written in pairs of rows.
constexpr uint32_t lower_span(uint32_t plane) { return most_views + plane; }

constexpr const char* row_function_name = "pixweld_row";

struct RowLayout {
    uint32_t step_pixels = 0;
    size_t scratch_bytes = 0;
    /// On many of Intel's processors a gather waits for all streaming stores, at ten times its
    /// cost.
    bool gathers = false;
};

} // namespace pxw::backend::cpu
