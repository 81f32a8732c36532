#pragma once

#include "ir/builder.h"
#include "ir/pixel_kernel.h"

namespace pxw::backend::compute {

/// Four adjacent pixels that start at a multiple of four. Whatever their size, they fill whole
/// words, and a padded row holds whole runs.
constexpr uint32_t run_pixels = 4;
using Run = std::array<ir::Value, run_pixels>;

/// Emits the loads and stores of one plane, which is the buffer bound at its index and whose stride
/// is positive. Pixels are Quads, as for Own and Emit. `run` counts runs along row `y`.
class PlaneAccess {
public:
    PlaneAccess(ir::Builder& builder, uint32_t plane, const ir::PlaneUse& use);

    Run load_run(ir::Value run, ir::Value y);
    void store_run(ir::Value run, ir::Value y, const Run& pixels);
    /// Clamps to the edge.
    ir::Value fetch(ir::Value x, ir::Value y);
    /// For pixels of whole words, inside the plane.
    void put(ir::Value x, ir::Value y, ir::Value pixel);
    void count(ir::Value x, ir::Value y, ir::Value amount);

private:
    void store_in_row(ir::Value run, ir::Value y, const Run& pixels);
    /// Whether a run is whole Quads.
    [[nodiscard]] bool is_wide() const { return pixel_bytes_ % 4 == 0; }
    /// Counts in Quads if `wide`, else in words.
    ir::Value row_start(ir::Value y, bool wide);
    /// Of a pixel of whole words: in Quads if it is one, else in words.
    ir::Value pixel_start(ir::Value x, ir::Value y);
    ir::Value run_start(ir::Value run, ir::Value y);
    ir::Value fetch_straddling(ir::Value x, ir::Value row);
    ir::Value clamped(ir::Value coordinate, uint32_t size_place);
    ir::Value low_bytes(ir::Value word, uint32_t count);
    ir::Value shifted(ir::Op op, ir::Value value, uint32_t bits);
    ir::Value plus(ir::Value index, uint32_t offset);
    ir::Value times(ir::Value index, uint32_t factor);
    /// Pads with zeros.
    ir::Value quad(std::vector<ir::Value> words);

    ir::Builder& b_;
    uint32_t plane_;
    uint32_t pixel_bytes_;
    bool in_row_pairs_;
    uint32_t memory_;
};

} // namespace pxw::backend::compute
