#pragma once

#include "core/error.h"
#include "os/struct_size.h"

#include <pixweld/external.h>

#include <cstring>

/// What every function of the C interface does with its arguments and its failures.
namespace pxw::api {

template <typename Body> pxw_status guarded(const Body& body) noexcept {
    try {
        body();
        return PXW_OK;
    } catch (...) {
        const Failure failure = current_failure();
        return pxw_fail(failure.status, failure.message.c_str());
    }
}

template <typename T> T* required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        fail(PXW_ERROR_ARGUMENT, "the argument '{}' is null", name);
    }
    return pointer;
}

template <typename T> std::span<T> required_array(T* pointer, size_t count, const char* name) {
    return {count == 0 ? pointer : required(pointer, name), count};
}

template <typename T> const T& read_struct(const T* given, const char* name) {
    os::check_struct<Error>(*required(given, name), name);
    return *given;
}

inline const pxw_frame& read_frame(const pxw_frame* given, const char* name) {
    const pxw_frame& frame = read_struct(given, name);
    if (frame.memory == PXW_MEMORY_EXTERNAL && frame.external != nullptr) {
        read_struct(static_cast<const pxw_external*>(frame.external), "external");
    }
    return frame;
}

template <typename T> void write_struct(T* target, T value, const char* name) {
    os::check_struct_size<Error>(*required(target, name), name);
    value.struct_size = target->struct_size;
    std::memset(static_cast<void*>(target), 0, value.struct_size);
    *target = value;
}

inline void check_flags(uint32_t flags, uint32_t known) {
    if ((flags & ~known) != 0) {
        fail(PXW_ERROR_ARGUMENT, "the flags {:#x} are unknown", flags & ~known);
    }
}

/// For pxw_text_free.
inline char* copy_for_caller(const std::string& text) {
    char* copy = new char[text.size() + 1];
    std::memcpy(copy, text.c_str(), text.size() + 1);
    return copy;
}

} // namespace pxw::api
