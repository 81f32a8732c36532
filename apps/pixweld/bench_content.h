#pragma once

#include "frame_buffer.h"

namespace cli {

/// Opaque, with the statistics of a photograph: smooth areas, edges, texture and grain.
FrameBuffer synthetic_photograph(uint32_t seed);

/// The frame, upright and in another format.
FrameBuffer reformat(const pixweld::Context& context, const pxw_frame& frame, pxw_format format);

/// A frame like `shape`, covered with copies of `tile`, which has its format. The tile's pixel
/// (left, top) comes first.
FrameBuffer tiled(const FrameBuffer& tile, const pxw_frame& shape, uint32_t left = 0,
                  uint32_t top = 0);

} // namespace cli
