#pragma once

#include "../../src/os/cores.h"
#include "options.h"

namespace cli {

/// --threads, or else the cores that this process may use, as the library counts them.
inline uint32_t thread_count(const Options& options) {
    return options.threads != 0 ? options.threads : pxw::os::usable_cores();
}

} // namespace cli
