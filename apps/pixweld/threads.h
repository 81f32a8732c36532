#pragma once

#include "../../src/os/cores.h"
#include "options.h"

#include <future>

namespace cli {

/// --threads, or else the cores that this process may use, as the library counts them.
inline uint32_t thread_count(const Options& options) {
    return options.threads != 0 ? options.threads : pxw::os::usable_cores();
}

/// Calls `work` on this thread, and on as many more as make `count`. Returns when all have.
template <typename Work> void run_on_threads(size_t count, const Work& work) {
    std::vector<std::future<void>> others;
    for (size_t i = 1; i < count; ++i) {
        others.push_back(std::async(std::launch::async, std::cref(work)));
    }
    work();
    for (std::future<void>& other : others) {
        other.get();
    }
}

} // namespace cli
