#include "backends/compute/compute_kernel.h"

#include "backends/tall_frames.h"
#include "core/error.h"

#include <algorithm>

namespace pxw::backend::compute {
namespace {

uint32_t pieces(uint32_t whole, uint32_t piece) {
    return whole / piece + (whole % piece != 0 ? 1 : 0);
}

} // namespace

bool reads_uniform(const ComputeKernel& kernel, const ir::Inst& load) {
    const ir::Memory& memory = kernel.body.memories[load.imm];
    const ir::Inst& index = kernel.body[load.args[0]];
    return memory.space == ir::Space::Block && index.op == ir::Op::Const &&
           memory.place + index.imm < kernel.uniform_words;
}

Grid grid_for(std::array<uint32_t, 2> group_pixels, uint32_t width, uint32_t height,
              const Grid& most, uint32_t frames) {
    const uint32_t tile_rows = pieces(height, group_pixels[1]);
    const Grid grid = {pieces(width, group_pixels[0]), std::min(tile_rows, tile_rows_in_layer),
                       pieces(tile_rows, tile_rows_in_layer) * frames};
    for (size_t axis = 0; axis < grid.size(); ++axis) {
        if (grid[axis] > most[axis]) {
            fail(
                PXW_ERROR_LIMIT,
                "a {}x{} frame needs {} work groups along one axis, and the device runs at most {}",
                width, height, grid[axis], most[axis]);
        }
    }
    return grid;
}

} // namespace pxw::backend::compute
