#pragma once

#include <pixweld/pixweld.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace soak {

/// A small picture whose red rises to the right, whose green rises downwards, and whose blue tells
/// it from its neighbours in time. A blur leaves it as it is, except near the edges.
struct Ramp {
    static constexpr uint32_t least_side = 20;
    static constexpr uint32_t most_side = 51;
    static constexpr uint32_t edge = 8;

    /// What some filters do to it.
    struct Effect {
        bool blurs = false;
        bool inverts = false;
        bool mirrors = false;
        int lift = 0; ///< Levels that are added last.
    };

    /// Sizes that follow each other differ on both sides.
    Ramp(uint64_t size_number, uint64_t frame_number)
        : width(least_side + size_number * 13 % 32), height(least_side + size_number * 7 % 31),
          blue(60 + static_cast<int>(frame_number % 25) * 5) {}

    [[nodiscard]] pixweld::Frame shape() const { return {width, height, PXW_RGBA8}; }

    void paint(const pxw_frame& frame) const {
        for (uint32_t y = 0; y < height; ++y) {
            for (uint32_t x = 0; x < width; ++x) {
                std::ranges::copy(levels(x, y, {}), pixel(frame, x, y));
            }
        }
    }

    /// Within one level.
    [[nodiscard]] bool is_shown(const pxw_frame& frame, const Effect& effect) const {
        const uint32_t margin = effect.blurs ? edge : 0;
        const auto is_near = [](int wanted, int found) { return std::abs(wanted - found) <= 1; };
        for (uint32_t y = margin; y < height - margin; ++y) {
            for (uint32_t x = margin; x < width - margin; ++x) {
                if (!std::ranges::equal(levels(x, y, effect), std::span(pixel(frame, x, y), 4),
                                        is_near)) {
                    return false;
                }
            }
        }
        return true;
    }

    uint32_t width;
    uint32_t height;
    int blue;

private:
    static uint8_t* pixel(const pxw_frame& frame, uint32_t x, uint32_t y) {
        return static_cast<uint8_t*>(frame.planes[0].data) + y * frame.planes[0].row_stride + 4 * x;
    }

    [[nodiscard]] std::array<int, 4> levels(uint32_t x, uint32_t y, const Effect& effect) const {
        const auto column = static_cast<int>(effect.mirrors ? width - 1 - x : x);
        const auto made = [&](int level) {
            return std::min((effect.inverts ? 255 - level : level) + effect.lift, 255);
        };
        return {made(40 + 3 * column), made(40 + 3 * static_cast<int>(y)), made(blue), 255};
    }
};

/// A Ramp's memory, which is the caller's own or pixweld's.
class Canvas {
public:
    const pxw_frame& fit(const Ramp& ramp, const pixweld::Context* allocator = nullptr) {
        if (allocator != nullptr) {
            allocated_ = allocator->allocate(ramp.shape());
            return frame_ = allocated_;
        }
        own_.assign(size_t{4} * Ramp::most_side * Ramp::most_side, 0);
        return frame_ = {ramp.width, ramp.height, PXW_RGBA8, own_.data(), 4 * Ramp::most_side};
    }
    [[nodiscard]] const pxw_frame& frame() const { return frame_; }

private:
    pixweld::Frame frame_;
    std::vector<uint8_t> own_;
    pixweld::OwnedFrame allocated_;
};

} // namespace soak
