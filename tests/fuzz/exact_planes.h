#pragma once

#include <pixweld/pixweld.hpp>

namespace fuzz {

/// Memory for a frame, with not a byte before or after each plane, so that a sanitizer sees any
/// overrun.
class ExactPlanes {
public:
    /// Whether its format is known, and its size and strides describe little enough memory.
    static bool can_hold(const pxw_frame& frame);

    /// Points the frame's planes at it. The strides are believed, even if rows overlap.
    explicit ExactPlanes(pxw_frame& frame);

    /// With no padding, one plane after another.
    [[nodiscard]] std::string pixels() const;
    void set_pixels(std::string_view repeated);
    [[nodiscard]] bool padding_is_untouched() const;

private:
    std::vector<std::vector<char>> planes_;
    std::vector<char*> places_; ///< Of each byte of pixels().
};

} // namespace fuzz
