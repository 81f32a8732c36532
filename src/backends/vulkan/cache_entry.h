#pragma once

#include "backends/vulkan/instance.h"

namespace pxw::backend::vulkan {

/// What is kept of a kernel between runs.
struct CacheEntry {
    std::vector<uint32_t> spirv;
    std::string pipeline_cache;
};

std::string cache_key(const Adapter& adapter, std::string_view source);

std::string encode(const CacheEntry& entry);
/// Nothing, unless the bytes are just what encode() gave: drivers crash on damaged SPIR-V.
std::optional<CacheEntry> decode(std::string_view bytes);

} // namespace pxw::backend::vulkan
