#pragma once

#include <pixweld/pixweld.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <new>
#include <string_view>
#include <system_error>

namespace pxw::media {

template <typename... Args>
[[noreturn]] void fail(pxw_status status, fmt::format_string<Args...> format, Args&&... args) {
    throw pixweld::Error(status, fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void fail_with_errno(const char* verb) {
    const std::string cause = std::generic_category().message(errno);
    fail(PXW_ERROR_FILE, "cannot {}: {}", verb, cause);
}

/// Runs `work`, and puts the path in front of its error.
template <typename Work> auto about_file(std::string_view path, const Work& work) {
    try {
        return work();
    } catch (const pixweld::Error& error) {
        fail(error.status(), "{}: {}", path, error.what());
    } catch (const std::bad_alloc&) {
        fail(PXW_ERROR_MEMORY, "{}: out of memory", path);
    }
}

/// Owns what a C library made.
template <typename T, auto destroy> using Owned = pixweld::detail::Handle<T, destroy>;

} // namespace pxw::media
