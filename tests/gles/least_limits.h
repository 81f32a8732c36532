#pragma once

#include "support/api.h"

#include <cstdlib>

namespace test {

/// Opens a context whose device seems to have only what its version guarantees.
inline pixweld::Context with_least_limits(const pxw_context_desc& desc) {
    setenv("PIXWELD_GL_LIMITS", "least", 1);
    pixweld::Context context(desc);
    unsetenv("PIXWELD_GL_LIMITS");
    return context;
}

} // namespace test
