#pragma once

#include "backends/gles/shader.h"

namespace pxw::backend::gles {

std::unique_ptr<Commands> make_commands(gl::Context& context, const Limits& limits);

} // namespace pxw::backend::gles
