#pragma once

#include "glsl/filter_program.h"

/// A compiled filter in a cache, which spares a process the start of glslang. Only the same build
/// can read it back, so it is no file format.
namespace pxw::glsl {

/// Of one that is no compute shader.
std::string to_bytes(const FilterProgram& program);
FilterProgram from_bytes(std::string_view bytes);

} // namespace pxw::glsl
