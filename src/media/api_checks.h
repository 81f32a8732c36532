// What each function of the C interface does first.
#pragma once

#include "../os/as_status.h"
#include "../os/struct_size.h"
#include "failure.h"

#include <algorithm>

namespace pxw::media {

using os::as_status;

constexpr uint64_t default_max_pixels = uint64_t{1} << 28U;

inline void require(const void* pointer, const char* name) {
    if (pointer == nullptr) {
        fail(PXW_ERROR_ARGUMENT, "`{}` is NULL", name);
    }
}

/// First in a call that makes a handle, so that a failure leaves NULL.
template <typename T> void clear_handles(T** handles, const char* name, uint32_t count = 1) {
    if (count != 0) {
        require(static_cast<const void*>(handles), name);
        std::fill_n(handles, count, nullptr);
    }
}

inline void check_tag(pxw_status status, const char* name, uint32_t value, uint32_t highest) {
    if (value > highest) {
        fail(status, "{} is {}, and the highest that means anything is {}", name, value, highest);
    }
}

/// Those that a frame and the description of a source both have.
template <typename T> void check_color_tags(pxw_status status, const T& tags) {
    check_tag(status, "transfer", tags.transfer, PXW_TRANSFER_HLG);
    check_tag(status, "primaries", tags.primaries, PXW_PRIMARIES_BT2020);
    check_tag(status, "matrix", tags.matrix, PXW_MATRIX_BT2020);
    check_tag(status, "range", tags.range, PXW_RANGE_LIMITED);
}

inline void check_tags(const pxw_frame& frame) {
    check_color_tags(PXW_ERROR_FRAME, frame);
    check_tag(PXW_ERROR_FRAME, "alpha", frame.alpha, PXW_ALPHA_RAW);
    check_tag(PXW_ERROR_FRAME, "chroma_siting", frame.chroma_siting, PXW_SITING_TOP_LEFT);
    check_tag(PXW_ERROR_FRAME, "orientation", frame.orientation, 8);
    check_tag(PXW_ERROR_FRAME, "field_order", frame.field_order, PXW_FIELDS_BOTTOM_FIRST);
}

inline void check_flags(uint32_t flags, uint32_t known) {
    if ((flags & ~known) != 0) {
        fail(PXW_ERROR_ARGUMENT, "unknown flags {:#x}", flags & ~known);
    }
}

/// A copy of the caller's struct, or the defaults for NULL.
template <typename T> T read_struct(const T* given, const char* name) {
    if (given == nullptr) {
        return T{};
    }
    os::check_struct<pixweld::Error>(*given, name);
    return *given;
}

} // namespace pxw::media
