#pragma once

#include "backends/opencl/gpu.h"

namespace pxw::backend::opencl {

struct Program {
    Owned<cl_program> handle;
    bool from_cache = false;
};

/// Takes the cache's binary if the driver does. A failed build throws with the compiler's log.
Program build_program(const Gpu& gpu, const std::string& source, BinaryCache& cache);

} // namespace pxw::backend::opencl
