#pragma once

#include <pixweld/pixweld.hpp>

namespace soak {

/// Each of these throws at a wrong pixel, and at anything that keeps growing.
/// Eight threads run a graph each, while another changes their values, sizes and nodes.
void run_crowd(const std::string& backend, uint64_t frames);
/// One graph gets another filter, radius and size for each frame.
void switch_filters(const std::string& backend);
/// More kernels pass through a context than it keeps.
void compile_new_kernels(const std::string& backend);
void open_contexts(const std::string& backend);

/// With no disk cache, so that every run does the same work.
inline pixweld::Context open(const std::string& backend) {
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = backend.c_str();
    desc.flags = PXW_CONTEXT_NO_DISK_CACHE;
    return pixweld::Context(desc);
}

inline void require(bool holds, const std::string& otherwise) {
    if (!holds) {
        throw std::runtime_error(otherwise);
    }
}

} // namespace soak
