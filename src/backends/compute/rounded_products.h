#pragma once

#include "ir/ir.h"

namespace pxw::backend::compute {

enum class Products : uint8_t { InSums, All };

/// NVIDIA's compilers fuse what with_fused_sums() left apart, in one kernel and not in another. So
/// each such product gets a sum of its own, with a zero that they cannot see.
ir::Function with_rounded_products(const ir::Function& fused, Products which);

} // namespace pxw::backend::compute
