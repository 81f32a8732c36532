#pragma once

#include "backends/backend.h"

#include <cstring>

namespace pxw::backend::compute {

/// Fills a device buffer through a host buffer of the same size, and waits for that.
inline void upload(std::span<const uint32_t> words, const Buffer& staging, const Buffer& buffer,
                   Commands& commands) {
    const size_t bytes = words.size_bytes();
    std::memcpy(staging.host_address(), words.data(), bytes);
    const std::array<Step, 1> copy = {
        Copy{{.buffer = &staging, .bytes = bytes}, {.buffer = &buffer, .bytes = bytes}}};
    commands.record(copy);
    commands.submit();
    commands.wait({});
}

} // namespace pxw::backend::compute
