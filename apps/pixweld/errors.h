#pragma once

#include <pixweld/pixweld.hpp>

#include <fmt/core.h>

namespace cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> format, Args&&... args) {
    throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail(pxw_status status, fmt::format_string<Args...> format, Args&&... args) {
    throw pixweld::Error(status, fmt::format(format, std::forward<Args>(args)...));
}

/// As pixweld::check, for a call that `--max-pixels` bounds. It cannot pass the limit on a frame.
inline void check_reading(pxw_status status) {
    const std::string_view message = pxw_last_error();
    if (status == PXW_ERROR_LIMIT && message.ends_with(" pixels") &&
        !message.ends_with(" 2147483648 pixels")) {
        fail(status, "{}; --max-pixels raises it", message);
    }
    pixweld::check(status);
}

inline const char* message_of(const std::exception& error) {
    return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

/// "1 input", "2 inputs".
inline std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

} // namespace cli
