#pragma once

#include "ir/ir.h"

namespace pxw::plan {

/// Multiplies by the reciprocal of a divisor that is the same for all pixels, for hoisting to lift.
/// A quotient that is about to be rounded or compared keeps its exact cases.
ir::Function with_reciprocals(const ir::Function& body);

} // namespace pxw::plan
