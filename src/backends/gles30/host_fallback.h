#pragma once

#include "backends/backend.h"

#include <mutex>

namespace pxw::backend::gles30 {

/// Gives the device for kernels that cannot be drawn: `cpu`, or else `reference`. It is opened
/// when first needed, as LLVM is slow to load. Thread-safe.
class HostFallback {
public:
    explicit HostFallback(const OpenOptions& options) : options_(options) { options_.index = 0; }

    Device& device();
    /// "the cpu back end".
    std::string_view title();

private:
    OpenOptions options_;
    std::mutex mutex_;
    std::unique_ptr<Device> device_;
    std::string_view title_;
};

} // namespace pxw::backend::gles30
