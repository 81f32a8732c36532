#pragma once

#include "backends/opencl/gpu.h"

namespace pxw::backend::opencl {

std::unique_ptr<Commands> make_commands(const Gpu& gpu);

} // namespace pxw::backend::opencl
