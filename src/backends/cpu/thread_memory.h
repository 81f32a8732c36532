#pragma once

#include "backends/cpu/row_function.h"
#include "os/per_thread.h"

#include <array>
#include <memory>

namespace pxw::backend::cpu {

/// Each of a thread's memories is used by one level of calls.
enum class MemoryFor : uint8_t { Arrays, StagedPlanes, LocalPlanes };

/// Aligned to a cache line, and with old contents. Pages that are never touched cost nothing.
inline std::byte* thread_memory(MemoryFor purpose, size_t bytes) {
    struct alignas(cache_line_bytes) CacheLine {
        std::array<std::byte, cache_line_bytes> bytes;
    };
    struct Memory {
        std::unique_ptr<CacheLine[]> lines;
        size_t count = 0;
    };
    if (bytes == 0) {
        return nullptr;
    }
    thread_local os::PerThread<std::array<Memory, 3>> memories;
    Memory& memory = memories.get()[static_cast<size_t>(purpose)];
    if (const size_t count = bytes / cache_line_bytes + 1; memory.count < count) {
        memory = {std::make_unique_for_overwrite<CacheLine[]>(count), count};
    }
    return reinterpret_cast<std::byte*>(memory.lines.get());
}

} // namespace pxw::backend::cpu
