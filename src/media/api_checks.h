// What each function of the C interface does first.
#pragma once

#include "failure.h"

#include <algorithm>
#include <filesystem>
#include <functional>

namespace pxw::media {

constexpr uint64_t default_max_pixels = uint64_t{1} << 28U;

template <typename Work> pxw_status guard(const Work& work) noexcept {
    try {
        work();
        return PXW_OK;
    } catch (const pixweld::Error& error) {
        return pxw_fail(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        return pxw_fail(PXW_ERROR_MEMORY, "out of memory");
    } catch (const std::filesystem::filesystem_error& error) {
        return pxw_fail(PXW_ERROR_FILE, error.what());
    } catch (const std::exception& error) {
        return pxw_fail(PXW_ERROR_INTERNAL, error.what());
    } catch (...) {
        return pxw_fail(PXW_ERROR_INTERNAL, "a callback threw an exception");
    }
}

inline void require(const void* pointer, const char* name) {
    if (pointer == nullptr) {
        fail(PXW_ERROR_ARGUMENT, "`{}` is NULL", name);
    }
}

inline void check_flags(uint32_t flags, uint32_t known) {
    if ((flags & ~known) != 0) {
        fail(PXW_ERROR_ARGUMENT, "unknown flags {:#x}", flags & ~known);
    }
}

/// A copy of the caller's struct, or the defaults for NULL.
template <typename T> T read_struct(const T* given, const char* name) {
    constexpr uint32_t far_above_any_struct = 4096;
    if (given != nullptr &&
        (given->struct_size < sizeof(T) || given->struct_size > far_above_any_struct)) {
        fail(PXW_ERROR_ARGUMENT, "the struct_size of `{}` is {}, not {}", name, given->struct_size,
             sizeof(T));
    }
    if (given == nullptr) {
        return T{};
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(given);
    if (std::any_of(bytes + sizeof(T), bytes + given->struct_size, std::identity())) {
        fail(PXW_ERROR_UNSUPPORTED, "`{}` sets a field that pixweld {} does not have", name,
             pxw_version());
    }
    return *given;
}

} // namespace pxw::media
