#include "fuzz/exact_planes.h"

#include <algorithm>

namespace fuzz {
namespace {

constexpr char filler = 0x5A;

} // namespace

bool ExactPlanes::can_hold(const pxw_frame& frame) {
    constexpr ptrdiff_t longest = 70;
    const auto is_short = [](const pxw_plane& plane) {
        return plane.pixel_stride >= -longest && plane.pixel_stride <= longest &&
               plane.row_stride >= -longest * longest && plane.row_stride <= longest * longest;
    };
    pxw_format_info info = PXW_INIT(pxw_format_info);
    return pxw_format_describe(frame.format, &info) == PXW_OK && frame.width > 0 &&
           frame.height > 0 && std::max(frame.width, frame.height) <= longest &&
           std::ranges::all_of(frame.planes, is_short);
}

ExactPlanes::ExactPlanes(pxw_frame& frame) {
    const pxw_format_info info = pixweld::describe_format(frame.format);
    for (uint32_t i = 0; i < info.plane_count; ++i) {
        pxw_plane& plane = frame.planes[i];
        const ptrdiff_t bytes = info.pixel_bytes[i];
        const ptrdiff_t columns = (frame.width - 1) / info.block_width[i] + 1;
        const ptrdiff_t rows = (frame.height - 1) / info.block_height[i] + 1;
        const ptrdiff_t across = plane.pixel_stride != 0 ? plane.pixel_stride : bytes;
        const ptrdiff_t down = plane.row_stride != 0 ? plane.row_stride : across * columns;
        const ptrdiff_t wide = across * (columns - 1);
        const ptrdiff_t high = down * (rows - 1);
        planes_.emplace_back(std::abs(wide) + std::abs(high) + bytes, filler);
        char* top =
            planes_.back().data() + std::max<ptrdiff_t>(0, -wide) + std::max<ptrdiff_t>(0, -high);
        plane.data = top;
        for (ptrdiff_t pixel = 0; pixel < columns * rows; ++pixel) {
            char* place = top + (pixel / columns * down + pixel % columns * across);
            for (ptrdiff_t byte = 0; byte < bytes; ++byte) {
                places_.push_back(place + byte);
            }
        }
    }
}

std::string ExactPlanes::pixels() const {
    std::string bytes(places_.size(), '\0');
    std::ranges::transform(places_, bytes.begin(), [](const char* place) { return *place; });
    return bytes;
}

void ExactPlanes::set_pixels(std::string_view repeated) {
    for (size_t i = 0; i < places_.size(); ++i) {
        *places_[i] = repeated[i % repeated.size()];
    }
}

bool ExactPlanes::padding_is_untouched() const {
    const auto count_changed = [](const auto& bytes) {
        return std::ssize(bytes) - std::ranges::count(bytes, filler);
    };
    ptrdiff_t changed = 0;
    for (const std::vector<char>& plane : planes_) {
        changed += count_changed(plane);
    }
    return changed == count_changed(pixels());
}

} // namespace fuzz
