#include "core/error.h"

#include "os/edit_distance.h"

#include <algorithm>
#include <filesystem>
#include <new>

namespace pxw {

std::string count_of(uint64_t count, std::string_view noun) {
    const char* plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (size_t i = 0; i < parts.size(); ++i) {
        text.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return text;
}

Failure current_failure() noexcept {
    try {
        try {
            throw;
        } catch (const Error& error) {
            return {error.status(), error.what()};
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::filesystem::filesystem_error& error) {
            return {PXW_ERROR_FILE, error.what()}; // As for a name that is not UTF-8, on Windows.
        } catch (const std::system_error& error) {
            if (error.code() == std::errc::resource_unavailable_try_again) {
                return {PXW_ERROR_MEMORY, "cannot start a thread: out of memory, or of threads"};
            }
            return {PXW_ERROR_INTERNAL, std::string("internal error: ") + error.what()};
        } catch (const std::exception& error) {
            return {PXW_ERROR_INTERNAL, std::string("internal error: ") + error.what()};
        } catch (...) {
            return {PXW_ERROR_INTERNAL, "a callback threw an exception"};
        }
    } catch (...) {
        return {PXW_ERROR_MEMORY, "out of memory"}; // Short enough to need no allocation.
    }
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> names) {
    constexpr size_t longest_slip = 128;
    if (typed.size() > longest_slip) {
        return {};
    }
    const std::string* nearest = nullptr;
    size_t least = 2 + typed.size() / 4;
    for (const std::string& name : names) {
        if (const size_t distance = os::edit_distance(typed, name); distance < least) {
            least = distance;
            nearest = &name;
        }
    }
    if (nearest == nullptr && typed.size() > 2) {
        const auto rank = [&](const std::string& name) {
            return std::pair(!name.starts_with(typed), name.size());
        };
        for (const std::string& name : names) {
            const bool holds_typed = name.find(typed) != std::string::npos;
            if (holds_typed && (nearest == nullptr || rank(name) < rank(*nearest))) {
                nearest = &name;
            }
        }
    }
    return nearest == nullptr ? std::string() : fmt::format("; did you mean '{}'?", *nearest);
}

} // namespace pxw
