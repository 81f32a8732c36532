#include "glsl/glslang_process.h"

#include "core/error.h"

#include <glslang/Public/ShaderLang.h>

namespace pxw::glsl {

void start_glslang() {
    // Never finalised: another thread may still be compiling when the process exits.
    static const bool started = glslang::InitializeProcess();
    ensure(started, "glslang did not start");
}

} // namespace pxw::glsl
