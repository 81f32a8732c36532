#pragma once

#include "backends/cpu/writer.h"

/// Between pixels as they lie in memory, and a vector for each of their words.
namespace pxw::backend::cpu {

/// One vector of whole pixels.
Reg interleaved(Writer& w, uint32_t pixel_bytes, const Words& words);

/// Of one vector's worth of neighbouring pixels.
Words load_interleaved(Writer& w, uint32_t pixel_bytes, const Reg& address);

/// A step's worth of pixels of 1, 2 or 4 bytes, each twice. With a `phase` of 1 the first is there
/// once.
Reg load_doubled(Writer& w, uint32_t pixel_bytes, const Reg& address, uint32_t phase);

} // namespace pxw::backend::cpu
