#include "plan/tags.h"

#include "core/error.h"
#include "plan/pipeline.h"

#include <numeric>

namespace pxw::plan {
namespace {

/// Multiplies a fraction. It stays exact unless its terms would overflow.
void multiply_fraction(int64_t& top, int64_t& bottom, int64_t by_top, int64_t by_bottom) {
    if (top <= 0 || bottom <= 0 || by_top <= 0 || by_bottom <= 0) {
        return;
    }
    while (top > INT64_MAX / by_top || bottom > INT64_MAX / by_bottom) {
        top -= top / 2;
        bottom -= bottom / 2;
    }
    const int64_t divisor = std::gcd(top * by_top, bottom * by_bottom);
    top = top * by_top / divisor;
    bottom = bottom * by_bottom / divisor;
}

} // namespace

Tags Tags::of(const pxw_frame& frame) {
    Tags tags = {.fields = frame.field_order,
                 .pixel_width = frame.pixel_aspect.numerator,
                 .pixel_height = frame.pixel_aspect.denominator};
    if (frame.hdr != nullptr) {
        tags.peak_nits = frame.hdr->max_content_nits > 0 ? frame.hdr->max_content_nits
                         : frame.hdr->max_nits > 0       ? frame.hdr->max_nits
                                                         : 0;
    }
    return tags;
}

Tags Tags::upright(const FrameShape& shape) const {
    Tags tags = *this;
    const uint32_t exif = shape.orientation;
    if (swaps_axes(exif)) {
        std::swap(tags.pixel_width, tags.pixel_height);
    }
    if (fields != PXW_FIELDS_PROGRESSIVE) {
        const bool reverses_rows = exif == 3 || exif == 4 || exif == 6 || exif == 7;
        const bool even_is_first =
            (fields == PXW_FIELDS_TOP_FIRST) != (reverses_rows && shape.size.height % 2 == 0);
        if (swaps_axes(exif)) {
            tags.fields = even_is_first ? glsl::fields::left_first : glsl::fields::right_first;
        } else {
            tags.fields = even_is_first ? PXW_FIELDS_TOP_FIRST : PXW_FIELDS_BOTTOM_FIRST;
        }
    }
    return tags;
}

Tags Tags::after(std::span<const uint32_t> block) const {
    Tags tags = *this;
    if (block[glsl::header::output_fields] != none) {
        tags.fields = block[glsl::header::output_fields];
    }
    if (tags.fields > glsl::fields::right_first) {
        fail(PXW_ERROR_FILTER, "output_fields() gave {}, which is no field order", tags.fields);
    }
    const std::span scale = block.subspan(glsl::header::output_scale, 4);
    multiply_fraction(tags.pixel_width, tags.pixel_height, scale[0], scale[1]);
    multiply_fraction(tags.pixel_width, tags.pixel_height, scale[3], scale[2]);
    if (block[glsl::header::output_is_turned] != 0) {
        std::swap(tags.pixel_width, tags.pixel_height);
    }
    return tags;
}

void Tags::write_to(pxw_frame& frame) const {
    // A frame has no tag for fields that are columns.
    frame.field_order = fields <= PXW_FIELDS_BOTTOM_FIRST ? fields : 0;
    frame.pixel_aspect = {pixel_width, pixel_height};
}

} // namespace pxw::plan
