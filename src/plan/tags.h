#pragma once

#include "core/frame.h"

#include <span>

namespace pxw::plan {

/// The tags that travel with a picture and imply no conversion.
struct Tags {
    /// A pxw_field_order or, for a frame that was turned upright, one of glsl::fields.
    uint32_t fields = PXW_FIELDS_PROGRESSIVE;
    float peak_nits = 0; ///< 0 if unknown.
    /// A pixel's shape. Unknown unless both are positive.
    int64_t pixel_width = 0;
    int64_t pixel_height = 0;

    /// Of a frame as it is stored. Its `hdr` must be null or whole.
    static Tags of(const pxw_frame& frame);
    /// As filters see a frame of this shape.
    [[nodiscard]] Tags upright(const FrameShape& shape) const;
    /// As a filter whose set-up gave this block leaves them.
    [[nodiscard]] Tags after(std::span<const uint32_t> block) const;
    void write_to(pxw_frame& frame) const;

    bool operator==(const Tags&) const = default;
};

} // namespace pxw::plan
