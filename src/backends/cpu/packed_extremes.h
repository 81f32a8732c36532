#pragma once

#include "ir/ir.h"

namespace pxw::backend::cpu {

/// Takes minima and maxima of 8-bit and 16-bit samples before they are unpacked, which keeps their
/// order. One operation then serves all the samples of a word, and the floats are the same.
ir::Function with_packed_extremes(const ir::Function& body);

} // namespace pxw::backend::cpu
