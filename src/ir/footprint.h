#pragma once

#include "core/rect.h"
#include "ir/analysis.h"
#include "ir/pixel_kernel.h"

#include <span>

namespace pxw::ir {

/// How far from the pixel being made a plane is read, with both ends included.
struct Reach {
    /// Stands for any distance from here on.
    static constexpr int32_t farthest = 1 << 28;

    int32_t left = farthest;
    int32_t top = farthest;
    int32_t right = -farthest;
    int32_t bottom = -farthest;

    static Reach own_pixel() { return {0, 0, 0, 0}; }

    [[nodiscard]] bool is_empty() const { return left > right; }
    /// What it adds to the sides of an area.
    [[nodiscard]] int64_t width() const { return std::max(right - left, 0); }
    [[nodiscard]] int64_t height() const { return std::max(bottom - top, 0); }
    /// With the pixels being made anywhere in `other`.
    [[nodiscard]] Reach from(const Reach& other) const {
        return is_empty() ? *this
                          : Reach{left + other.left, top + other.top, right + other.right,
                                  bottom + other.bottom};
    }
    void add(const Reach& more) {
        *this = {std::min(left, more.left), std::min(top, more.top), std::max(right, more.right),
                 std::max(bottom, more.bottom)};
    }
};

/// Finds where a kernel reads and scatters, by running its code on bounds in place of numbers.
/// It is thread-safe, and does not take an author's work groups.
class Footprint {
public:
    enum class Of : uint8_t { Reads, Scatters };

    Footprint(const PixelKernel& kernel, Of accesses);

    /// For each plane, a rectangle that holds all those accesses of `pixels`. `block` is the
    /// kernel's, for whole planes.
    [[nodiscard]] std::vector<Rect> of(const Rect& pixels, std::span<const uint32_t> block) const;
    /// For each plane, over all the kernel's pixels, and before any clamp to an edge.
    [[nodiscard]] std::vector<Reach> reaches(std::span<const uint32_t> block) const;

private:
    size_t plane_count_;
    Function places_; ///< The code that places depend on.
    Structure structure_;
};

} // namespace pxw::ir
