#include "backends/backend.h"
#include "core/error.h"

namespace pxw::backend {

std::unique_ptr<Driver> load_opencl() { fail(PXW_ERROR_NO_DEVICE, "this build lacks it"); }

} // namespace pxw::backend
