#pragma once

#include "backends/vulkan/gpu.h"

namespace pxw::backend::vulkan {

/// Nothing orders the work of two Commands: they may be on different queues.
std::unique_ptr<Commands> make_commands(Gpu& gpu);

} // namespace pxw::backend::vulkan
