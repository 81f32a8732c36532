#pragma once

#include "backends/cpu/row_code.h"

/// Most RGBA pictures are opaque. Told so, a kernel drops a channel and all its weighing by alpha,
/// and gives the same bits.
namespace pxw::backend::cpu {

/// The planes of four 8-bit or 16-bit samples whose last, as a rule alpha, a kernel unpacks.
std::vector<uint32_t> planes_with_alpha(const ir::PixelKernel& kernel);

/// For pixels whose last sample in those planes is 1.
ir::PixelKernel assuming_opaque(ir::PixelKernel kernel);

/// Of the pixels that reads in this area come to.
bool is_opaque(const PlaneView& view, uint32_t pixel_bytes, const Area& reads);

} // namespace pxw::backend::cpu
