#pragma once

#include "backends/backend.h"
#include "backends/opencl/opencl_api.h"

namespace pxw::backend::opencl {

/// load_opencl() with any table of functions.
std::unique_ptr<Driver> make_driver(const Api& api);

} // namespace pxw::backend::opencl
