#pragma once

#include "backends/compute/compute_kernel.h"
#include "ir/pixel_kernel.h"

namespace pxw::backend::compute {

/// Some drivers copy a constant array for each thread or each use, and compile a long one for
/// minutes. A short one is left to them, as they can fold it into a loop that they unroll.
constexpr uint32_t longest_constant_array = 32;

/// In instructions. Four copies of a longer one would take some drivers minutes to compile.
constexpr uint32_t longest_unrolled_kernel = 1000;

/// What a device's work groups should be like.
struct PixelShape {
    uint32_t threads_across = 32;
    uint32_t threads_down = 4;
    /// Keeps products from being fused, and takes the deals that were tuned on NVIDIA's GPUs. Those
    /// need 128 threads in a group, 32 KB of Shared memory, and registers for eight pixels each.
    bool for_nvidia = false;
};

/// Gives each thread a few adjacent pixels, as a rule four of a row, which it loads and stores as
/// whole words. A branch or loop that they all take alike is emitted once, with their work inside
/// it. A kernel that scatters gets one thread for each worker, and one with its author's groups
/// keeps them.
/// Plane i becomes buffer i, and long Constant memories go in one more.
ComputeKernel schedule(const ir::PixelKernel& given, const PixelShape& shape = {});

} // namespace pxw::backend::compute
