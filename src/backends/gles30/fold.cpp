#include "backends/gles30/fold.h"

#include "core/error.h"

#include <algorithm>
#include <bit>

namespace pxw::backend::gles30 {

Fold::Fold(uint32_t width, uint32_t height, const TextureLimits& limits) {
    constexpr int32_t whole = 30;
    const auto greatest = static_cast<int32_t>(std::bit_width(limits.side)) - 1;
    // Smaller tiles leave less of the last ones empty.
    for (int32_t shift = std::max(greatest - 2, 0); shift <= greatest; ++shift) {
        across_ = {static_cast<int32_t>(width), width > limits.side ? shift : whole};
        down_ = {static_cast<int32_t>(height), height > limits.side ? shift : whole};
        if (int64_t{across_.pieces()} * down_.pieces() <= limits.layers) {
            return;
        }
    }
    fail(PXW_ERROR_LIMIT, "a {}x{} picture does not fit in the device's {} tiles of {}x{}", width,
         height, limits.layers, 1 << greatest, 1 << greatest);
}

int32_t Fold::Axis::piece() const { return std::min(side, 1 << shift); }

Tile Fold::tile(int32_t layer) const {
    const int32_t x = layer % across_.pieces() * layer_width();
    const int32_t y = layer / across_.pieces() * layer_height();
    return {x, y, std::min(layer_width(), across_.side - x),
            std::min(layer_height(), down_.side - y)};
}

} // namespace pxw::backend::gles30
