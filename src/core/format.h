#pragma once

#include <pixweld/frame.h>

#include <array>
#include <string>
#include <string_view>

namespace pxw {

struct Format {
    pxw_format code = 0;
    std::string name;
    pxw_format sample = PXW_U8;
    uint32_t sample_bytes = 1;
    uint32_t channel_count = 4;
    /// Which of red, green, blue and alpha each stored channel is.
    std::array<uint32_t, 4> channels = {};
    uint32_t plane_count = 1;
    uint32_t pixel_bytes = 4; ///< In each plane.

    [[nodiscard]] bool has_alpha() const { return channel_count == 4; }
    [[nodiscard]] bool is_gray() const { return channel_count == 1; }
};

constexpr bool is_float(pxw_format sample) { return sample == PXW_F16 || sample == PXW_F32; }

/// Null if there is no such format.
const Format* find_format(pxw_format code);
/// These throw if there is none.
const Format& format_of(pxw_format code);
const Format& format_named(std::string_view name);

} // namespace pxw
