#pragma once

namespace pxw::glsl {

/// Call before any use of glslang, from any thread. Only the first call does anything.
void start_glslang();

} // namespace pxw::glsl
