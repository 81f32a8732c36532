#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pxw::backend::vulkan {

/// Compiles a generated compute shader for Vulkan 1.1, so a failure is an internal error.
std::vector<uint32_t> compile_to_spirv(const std::string& source);

/// Names the compiler and its settings, without starting it.
std::string spirv_compiler();

} // namespace pxw::backend::vulkan
