#pragma once

#include "backends/gles30/canvas.h"
#include "backends/gles30/host_fallback.h"

namespace pxw::backend::gles30 {

std::unique_ptr<Commands> make_commands(Canvas& canvas, HostFallback& host);

} // namespace pxw::backend::gles30
