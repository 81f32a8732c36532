#include "backends/gles30/host_fallback.h"

#include "core/error.h"

namespace pxw::backend::gles30 {

Device& HostFallback::device() {
    const std::lock_guard lock(mutex_);
    if (device_) {
        return *device_;
    }
    try {
        device_ = load_cpu()->open(options_);
        title_ = "the cpu back end";
    } catch (const Error& error) {
        options_.log->write(PXW_LOG_INFO, fmt::format("not using cpu: {}", error.what()));
        device_ = load_reference()->open(options_);
        title_ = "the slow reference back end";
    }
    return *device_;
}

std::string_view HostFallback::title() {
    device();
    return title_;
}

} // namespace pxw::backend::gles30
