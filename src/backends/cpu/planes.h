#pragma once

#include "backends/cpu/writer.h"
#include "ir/pixel_kernel.h"

#include <optional>

namespace pxw::backend::cpu {

/// Writes the reads and writes of pixels. They touch no byte but those of the pixels named.
/// Make it in the function's first block, where it loads the planes' geometry.
class Planes {
public:
    Planes(Writer& writer, const ir::PixelKernel& kernel, uint32_t first_staged);

    /// As in StagedKernel.
    [[nodiscard]] bool is_staged(uint32_t plane) const { return plane >= first_staged_; }

    /// `done` counts the pixels of the span before this step.
    Words own(uint32_t plane, const Reg& done);
    void emit(uint32_t plane, const Reg& done, const Words& words);

    /// Only in the lanes of `mask`.
    void put(uint32_t plane, const Reg& x, const Reg& y, const Words& words, const Reg& mask);
    void count(uint32_t plane, const Reg& x, const Reg& y, const Reg& amount, const Reg& mask);

    Words fetch(uint32_t plane, const Reg& x, const Reg& y);
    /// Fetches a step's worth of neighbours, from the uniform column `first` on.
    Words fetch_run(uint32_t plane, const Reg& first, const Reg& y);

    /// Likewise from a staged plane.
    Words fetch_staged(uint32_t plane, const Reg& first, const Reg& y);

    /// For columns that are probably each there twice, as those of chroma are. The row is uniform.
    Words fetch_doubled(uint32_t plane, const Reg& x, const Reg& y);

private:
    struct Range {
        Reg first;
        Reg last;
    };
    struct Plane {
        uint32_t pixel_bytes = 0;
        Reg top = {};
        Reg span = {};
        std::optional<Reg> lower_span = {};
        Reg stride = {};
        Range columns = {};
        Range rows = {};
        Reg run_starts = {}; ///< How many columns a whole step can start at.
    };

    Reg clamp(const Reg& coordinate, const Range& range);
    Reg holds_run(const Plane& plane, const Reg& first);
    Reg staged_word(const Reg& pixels, uint32_t word);
    Reg row(const Plane& plane, const Reg& y);
    Reg pixel(const Plane& plane, const Reg& row, const Reg& x);
    Reg part_address(const Plane& plane, const Reg& run);

    void store_run(const Plane& plane, const Reg& run, const Words& words);
    Words load_one(const Plane& plane, const Reg& address);
    Words load_run(const Plane& plane, const Reg& run);
    template <typename LineUp>
    Words load_run_or_lineup(const Plane& plane, const Reg& row, const Reg& first,
                             const Reg& is_run, const LineUp& line_up);
    template <typename Body> void for_each_lane(const Body& body);
    template <typename Write>
    void write_each_lane(const Plane& plane, const Reg& x, const Reg& y, const Reg& mask,
                         const Write& write);
    template <typename AddressOf>
    void line_up_each(const Plane& plane, const AddressOf& address_of);
    void line_up_in_row(const Plane& plane, const Reg& row, const Reg& x);
    void line_up_scattered(const Plane& plane, const Reg& addresses);

    Writer& w_;
    uint32_t first_staged_;
    std::vector<Plane> planes_;
};

} // namespace pxw::backend::cpu
