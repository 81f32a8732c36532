#pragma once

#include "backends/host/host_device.h"

namespace pxw::backend::cpu {

/// For CpuKernels. Runs those that gain by it in Sweeps.
std::unique_ptr<Commands> make_commands(ThreadPool& pool);

} // namespace pxw::backend::cpu
