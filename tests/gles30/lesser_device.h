#pragma once

#include "support/api.h"

#include <cstdlib>

namespace test {

/// Opens a device that seems to have only what ES 3.0 guarantees, and perhaps smaller textures.
inline pixweld::Context lesser_device(const char* texture_size = "",
                                      const pxw_context_desc& desc = strict_desc("gles30")) {
    struct Variables {
        explicit Variables(const char* size) {
            setenv("PIXWELD_GL_LIMITS", "least", 1);
            setenv("PIXWELD_GL_TEXTURE_SIZE", size, 1);
        }
        ~Variables() {
            unsetenv("PIXWELD_GL_LIMITS");
            unsetenv("PIXWELD_GL_TEXTURE_SIZE");
        }
    };
    const Variables variables(texture_size);
    return pixweld::Context(desc);
}

} // namespace test
