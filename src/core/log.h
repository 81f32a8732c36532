#pragma once

#include <pixweld/pixweld.h>

#include <mutex>
#include <string>

namespace pxw {

/// Hands messages to the caller's callback, one at a time.
class Log {
public:
    Log() = default;
    Log(pxw_log_callback callback, void* user, pxw_log_level level)
        : callback_(callback), user_(user), level_(level) {}

    void write(pxw_log_level level, const std::string& message) const {
        write(level, message.c_str());
    }
    /// It allocates nothing, so a driver's callback, which may not throw, can call it.
    void write(pxw_log_level level, const char* message) const {
        if (callback_ != nullptr && level <= level_) {
            const std::lock_guard lock(mutex_);
            callback_(level, message, user_);
        }
    }

private:
    pxw_log_callback callback_ = nullptr;
    void* user_ = nullptr;
    pxw_log_level level_ = PXW_LOG_WARNING;
    mutable std::mutex mutex_;
};

} // namespace pxw
