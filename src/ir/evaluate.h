#pragma once

#include "ir/ir.h"

namespace pxw::ir {

/// The bits that a scalar arithmetic instruction gives. `operand` is the type of its first
/// argument.
uint32_t evaluate(const Inst& inst, Type operand, const std::array<uint32_t, 4>& args);

} // namespace pxw::ir
