#pragma once

#include "backends/compute/dialect.h"

namespace pxw::backend::opencl {

/// OpenCL C 1.2. The kernel is named `run`, and each buffer is two arguments: the buffer, and
/// where to start in it, as a uint that counts Quads.
extern const compute::Dialect opencl_c;
/// The same with the native functions, whose precision is each driver's own choice. On NVIDIA's
/// GPUs they are the instructions that GLSL uses.
extern const compute::Dialect opencl_c_for_nvidia;

} // namespace pxw::backend::opencl
