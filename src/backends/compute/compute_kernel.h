#pragma once

#include "ir/ir.h"

/// What the back ends that run work groups share: schedules and the source printer.
namespace pxw::backend::compute {

/// Code for one thread of a two-dimensional work group.
///
/// Each buffer is one Space::Buffer memory, and a Barrier orders Shared memory, and Buffers after a
/// Fence. The block is laid out as for an ir::PixelKernel.
struct ComputeKernel {
    ir::Function body;
    std::array<uint32_t, 2> group_threads = {1, 1};
    std::array<uint32_t, 2> group_pixels = {1, 1}; ///< The tile that one group makes.
    uint32_t buffers = 0;
    uint32_t uniform_words = 0;
    uint32_t block_words = 0;
    /// If not empty, the contents of the last buffer, which the back end makes and binds itself.
    std::vector<uint32_t> tables = {};
    std::string source = {}; ///< This and the next are as in ir::AuthorsGroup.
    std::string call = {};
};

/// Whether a Load is of one of the block's uniforms, at a constant index.
bool reads_uniform(const ComputeKernel& kernel, const ir::Inst& load);

using Grid = std::array<uint32_t, 3>;

/// The groups that cover a frame, or each of several that need one layer. Throws PXW_ERROR_LIMIT if
/// they pass `most`.
Grid grid_for(std::array<uint32_t, 2> group_pixels, uint32_t width, uint32_t height,
              const Grid& most, uint32_t frames = 1);

} // namespace pxw::backend::compute
