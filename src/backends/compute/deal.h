#pragma once

#include "backends/compute/pixel_schedule.h"
#include "ir/slides.h"

namespace pxw::backend::compute {

/// How one kernel's pixels are dealt to threads. Any deal gives the same pixels.
struct Deal {
    std::array<uint32_t, 2> threads = {1, 1}; ///< Of a work group.
    uint32_t across = 1; ///< A thread's pixels: whole runs, or 1 if each Emit is of whole words.
    uint32_t down = 1;
    bool is_rolled = false; ///< One run, made a pixel at a time in a loop.
    /// The group shares the taps of the Slides that allow it. They lie along a thread's one line.
    bool is_staged = false;
};

/// Drops the Slides that the deal has no use for.
Deal choose_deal(const ir::PixelKernel& kernel, const ir::Structure& structure,
                 const PixelShape& shape, ir::Slides& slides);

/// Whether a pixel past the frame, by seeing its PixelX or PixelY, could index out of range or loop
/// without end.
bool steers(const ir::Function& body, const ir::Structure& structure, ir::Op place);

} // namespace pxw::backend::compute
