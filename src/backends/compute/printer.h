#pragma once

#include "backends/compute/compute_kernel.h"
#include "backends/compute/dialect.h"

namespace pxw::backend::compute {

/// The kernel as source, which users also read.
std::string print(const ComputeKernel& kernel, const Dialect& dialect);

} // namespace pxw::backend::compute
