#pragma once

#include "ir/pixel_kernel.h"

namespace pxw::backend::cpu {

/// A kernel that reads many neighbours would unpack each pixel again for each of them, with all the
/// filters that were fused into its reads. Split in two, that is done once, into a staged plane.
///
/// Staged planes follow the kernel's own. Their pixels are up to four words, which lie apart, and
/// they reach past the picture's edges as far as they are read, so a read needs no clamp to those.
struct StagedKernel {
    /// Fills one staged plane from `source`. It has the planes and the block of `main`.
    struct Stager {
        ir::PixelKernel kernel;
        uint32_t source = 0;
    };

    ir::PixelKernel main;
    std::vector<Stager> stagers;

    [[nodiscard]] uint32_t first_staged() const {
        return static_cast<uint32_t>(main.planes.size() - stagers.size());
    }
};

/// Whether each pixel is written by its own worker, and once. Only such a kernel is staged.
bool writes_own_pixels(const ir::PixelKernel& kernel);

/// Of a kernel whose sums are fused. It packs its extremes too.
StagedKernel with_staged_taps(ir::PixelKernel kernel);

} // namespace pxw::backend::cpu
